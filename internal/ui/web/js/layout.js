// Places a workflow's steps. Each group is laid out first, and is then one box among the other steps.
import dagre from "../lib/dagre/dagre.js";

const node = { width: 208, height: 56 };
const gap = { along: 44, across: 20 };
const padding = 14;
// Beyond this many boxes or links, dagre would freeze the page.
const mostRanked = 400;

// layOut returns { width, height, boxes, edges }. A box has its step's name, and a group's has `inner`.
// An edge that enters or leaves a group is drawn to the group.
export function layOut(steps, room) {
  const groupOf = new Map(steps.map((step) => [step.name, step.group]));
  const members = Map.groupBy(steps, (step) => step.group ?? "");
  const outer = (name) => groupOf.get(name) ?? name;
  const links = steps
    .flatMap((step) => (step.after ?? []).map((link) => ({ from: link.step, to: step.name, data: link.reason === "inputs" })))
    .filter(({ from }) => groupOf.has(from)); // a refused workflow may have given two steps one name
  const linksIn = Map.groupBy(links, ({ from, to }) => (groupOf.get(from) === groupOf.get(to) && groupOf.get(to)) || "");

  const boxes = members.get("").map(({ name }) => {
    if (!members.has(name)) return { name, ...node };
    const subs = members.get(name).map((sub) => ({ name: sub.name, ...node }));
    const inner = arrange(subs, linksIn.get(name) ?? [], room - 2 * padding);
    const offset = { x: padding, y: node.height };
    return { name, inner: { ...inner, ...offset }, width: inner.width + 2 * padding, height: offset.y + inner.height + padding };
  });
  return arrange(boxes, (linksIn.get("") ?? []).map((link) => ({ ...link, from: outer(link.from), to: outer(link.to) })), room);
}

function arrange(boxes, allLinks, room) {
  const distinct = Map.groupBy(allLinks.filter(({ from, to }) => from !== to), ({ from, to }) => JSON.stringify([from, to]));
  const links = [...distinct.values()].map((same) => ({ ...same[0], data: same.every(({ data }) => data) }));
  if (links.length === 0) return grid(boxes, room, false);
  const follows = boxes.slice(1).every(({ name }, i) => distinct.has(JSON.stringify([boxes[i].name, name])));
  const uniform = boxes.every((box) => !box.inner);
  if (follows && uniform) return grid(boxes, room, true);
  if (Math.max(boxes.length, links.length) > mostRanked) return column(boxes, follows);
  // In a sequence, any other link says nothing new about the order.
  const position = new Map(boxes.map(({ name }, i) => [name, i]));
  const drawn = follows ? links.filter(({ from, to }) => position.get(to) === position.get(from) + 1) : links;
  const across = ranked(boxes, drawn, "LR");
  if (across.width <= room) return across;
  const down = ranked(boxes, drawn, "TB");
  return down.width < across.width ? down : across;
}

// grid wraps boxes into rows. A chain turns at the end of each, like a snake.
function grid(boxes, room, chained) {
  const [gapX, gapY] = chained ? [gap.along, gap.along - 12] : [gap.across, gap.across];
  const cell = Math.max(...boxes.map(({ width }) => width)) + gapX;
  const fitting = Math.max(1, Math.floor((room + gapX) / cell));
  const columns = chained ? Math.min(fitting, boxes.length) : Math.ceil(boxes.length / Math.ceil(boxes.length / fitting));
  const placed = [];
  let y = 0;
  for (let row = 0; row * columns < boxes.length; row++) {
    const inRow = boxes.slice(row * columns, (row + 1) * columns);
    placed.push(...inRow.map((box, i) => ({ ...box, x: cell * (chained && row % 2 ? columns - 1 - i : i), y })));
    y += Math.max(...inRow.map(({ height }) => height)) + gapY;
  }
  return { width: columns * cell - gapX, height: y - gapY, boxes: placed, edges: chained ? chain(placed) : [] };
}

function column(boxes, chained) {
  const width = Math.max(...boxes.map((box) => box.width));
  let y = -gap.along;
  const placed = boxes.map((box) => ({ ...box, x: (width - box.width) / 2, y: (y += gap.along + box.height) - box.height }));
  return { width, height: y, boxes: placed, edges: chained ? chain(placed) : [] };
}

const chain = (boxes) => boxes.slice(1).map((to, i) => edge(boxes[i], to, boxes[i].y === to.y));

function ranked(boxes, links, rankdir) {
  const graph = new dagre.graphlib.Graph().setGraph({ rankdir, ranksep: gap.along + 8, nodesep: gap.across, edgesep: 12 });
  // dagre keeps its nodes in plain objects, where a step named "constructor" would not be safe.
  const ids = new Map(boxes.map(({ name }, i) => [name, `n${i}`]));
  for (const { name, width, height } of boxes) graph.setNode(ids.get(name), { width, height });
  // Given the links backwards, it puts steps that are equal in the order in which they are listed.
  for (const { from, to } of links.toReversed()) graph.setEdge(ids.get(from), ids.get(to), {});
  dagre.layout(graph);
  const placed = new Map(boxes.map((box) => {
    const { x, y } = graph.node(ids.get(box.name));
    return [box.name, { ...box, x: x - box.width / 2, y: y - box.height / 2 }];
  }));
  const edges = links.map(({ from, to, data }) => {
    // Every other point lies in a rank that the edge passes through.
    const via = graph.edge(ids.get(from), ids.get(to)).points.slice(1, -1).filter((_, i) => i % 2);
    return { ...edge(placed.get(from), placed.get(to), rankdir === "LR", via), data };
  });
  const { width, height } = graph.graph();
  return { width, height, boxes: [...placed.values()], edges };
}

// edge joins the facing sides of two boxes with a curve, by way of the given points.
function edge(from, to, sideways, via = []) {
  const [main, size] = sideways ? ["x", "width"] : ["y", "height"];
  const sign = Math.sign(to[main] - from[main]);
  const shift = (point, by) => ({ ...point, [main]: point[main] + sign * by });
  const centre = (box) => ({ x: box.x + box.width / 2, y: box.y + box.height / 2 });
  const half = node[size] / 2;
  const points = [shift(centre(from), from[size] / 2), ...via.flatMap((point) => [shift(point, -half), shift(point, half)]), shift(centre(to), -to[size] / 2 - 7)];
  const curves = points.slice(1).map((end, i) => {
    const reach = Math.abs(end[main] - points[i][main]) / 2;
    return `C${[shift(points[i], reach), shift(end, -reach), end].map(({ x, y }) => `${x},${y}`).join(" ")}`;
  });
  return { from: from.name, to: to.name, path: `M${points[0].x},${points[0].y}${curves.join("")}` };
}
