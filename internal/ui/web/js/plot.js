// A probe's samples over time, against its limits.
import uPlot from "../lib/uplot/uplot.js";
import { html, useLayoutEffect, useRef } from "./html.js";
import { useTheme } from "./theme.js";
import { clock } from "./time.js";
import { useWidth } from "./widgets.js";

const height = 170;
const leastSpan = 5000;
const font = "11px Inter, system-ui, sans-serif";
const number = new Intl.NumberFormat([], { maximumSignificantDigits: 4, notation: "compact" });

export function Plot({ samples, limits, label }) {
  const holder = useRef();
  const plot = useRef();
  const width = useWidth(holder);
  const theme = useTheme();
  useLayoutEffect(() => {
    plot.current = new uPlot(options(holder.current, width, limits), [], holder.current);
    return () => plot.current.destroy();
  }, [width, theme, JSON.stringify(limits)]);
  useLayoutEffect(() => {
    plot.current.setData([
      samples.map(({ time }) => time),
      samples.map(({ value }) => value),
      samples.map(({ value, outcome }) => (outcome === "fail" ? value : null)),
    ]);
  });
  return html`
    <figure class="plot">
      <div ref=${holder} role="img" aria-label=${label} />
      <figcaption>
        <span class="canary">latest ${number.format(samples.findLast(({ value }) => value !== null).value)}</span>
        ${limits.map(({ text }) => html`<span class="limit bad">passes if ${text}</span>`)}
      </figcaption>
    </figure>`;
}

// colourOf resolves one of the theme's colours, which a canvas cannot.
function colourOf(element, name) {
  element.style.color = `var(--${name})`;
  return getComputedStyle(element).color;
}

function options(element, width, limits) {
  const [line, bad, faint, rule] = ["canary", "bad", "faint", "line"].map((name) => colourOf(element, name));
  const axis = { font, stroke: faint, grid: { stroke: rule, width: 1 }, ticks: { show: false } };
  const bounds = limits.map(({ value }) => value);
  return {
    width, height, ms: 1, padding: [10, 28, 0, 0], legend: { show: false }, cursor: { show: false },
    scales: {
      x: { range: (_, first, last) => [first, Math.max(last, first + leastSpan)] },
      y: { range: (_, min, max) => withHeadroom(Math.min(0, min, ...bounds), Math.max(max, ...bounds)) },
    },
    axes: [
      { ...axis, size: 28, space: 90, grid: { show: false }, incrs: [1, 2, 5, 10, 30, 60, 300, 900, 3600, 21600].map((s) => s * 1000), values: (_, times) => times.map(clock) },
      { ...axis, size: 60, values: (_, values) => values.map(number.format) },
    ],
    series: [
      {},
      { stroke: line, width: 2, fill: line.replace(")", ", 0.1)"), points: { size: 5, fill: line } },
      { stroke: bad, paths: () => null, points: { show: true, size: 9, fill: bad } },
    ],
    hooks: { draw: [(plot) => drawLimits(plot, bounds, bad)] },
  };
}

const withHeadroom = (min, max) => [min, max + ((max - min) * 0.15 || 1)];

function drawLimits(plot, bounds, colour) {
  const { ctx, bbox } = plot;
  ctx.save();
  Object.assign(ctx, { strokeStyle: colour, lineWidth: 1.5 * devicePixelRatio });
  ctx.setLineDash([6 * devicePixelRatio, 5 * devicePixelRatio]);
  ctx.beginPath();
  for (const y of bounds.map((bound) => plot.valToPos(bound, "y", true))) {
    ctx.moveTo(bbox.left, y);
    ctx.lineTo(bbox.left + bbox.width, y);
  }
  ctx.stroke();
  ctx.restore();
}
