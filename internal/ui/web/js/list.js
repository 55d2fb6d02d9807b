// Every Application and WorkflowRun, with search and filters. Only a page of them is in the document.
import { html, useMemo, useRef } from "./html.js";
import { Icon } from "./icons.js";
import { arrowsAmong, useKey } from "./keyboard.js";
import { href } from "./route.js";
import { blocked, Problem, Shortfalls } from "./status.js";
import { Age } from "./time.js";
import { Badge, Blank, Mark, Name, words } from "./widgets.js";

const pageSize = 50;
const tones = { waiting: "Suspended", bad: "Failing", busy: "In progress", good: "Succeeded" };
const urgency = Object.keys(tones);

export function mergeList(data, { rows: changes, ...rest }, fresh) {
  let rows = fresh ? new Map() : data.rows;
  if (changes) {
    rows = new Map(rows);
    for (const row of changes.put ?? []) rows.set(row.key, { ...row, text: `${row.namespace}/${row.name} ${words(row.phase)} ${row.message ?? ""}`.toLowerCase() });
    for (const key of changes.drop ?? []) rows.delete(key);
  }
  return { ...data, ...rest, rows };
}

const compare = (a, b) => (a < b ? -1 : Number(a > b));
const orders = {
  "": (a, b) => urgency.indexOf(a.tone) - urgency.indexOf(b.tone) || orders.name(a, b),
  name: (a, b) => compare(a.name, b.name) || compare(a.key, b.key),
  age: (a, b) => b.created - a.created || orders.name(a, b),
};

export function List({ stream, route }) {
  const instead = blocked(stream);
  if (instead) return instead;
  const { rows, problems, namespace } = stream.data;
  const unlisted = rows.size === 0 && problems.find(({ about, reason }) => about === "Applications" && (reason !== "forbidden" || problems.length > 1));
  if (unlisted) return html`<${Problem} problem=${unlisted} />`;
  return html`
    <${Shortfalls} link=${stream.link} problems=${problems} />
    <h1>Applications and WorkflowRuns${namespace && html` <span class="faint">in ${namespace}</span>`}</h1>
    ${rows.size > 0
      ? html`<${Browser} rows=${rows} params=${route.params} set=${route.set} />`
      : html`<${Blank} title="Nothing here yet">Start one with <code>lateen up -f app.yaml</code>, and it appears here.<//>`}`;
}

function Browser({ rows, params, set }) {
  const { q = "", kind = "", namespace = "", tone = "", sort = "" } = params;
  const sorted = useMemo(() => [...rows.values()].sort(orders[sort] ?? orders[""]), [rows, sort]);
  const namespaces = useMemo(() => [...new Set(sorted.map((row) => row.namespace))].sort(), [sorted]);
  const terms = q.toLowerCase().split(/\s+/);
  const found = sorted.filter((row) => (!kind || row.kind === kind) && (!namespace || row.namespace === namespace) && terms.every((term) => row.text.includes(term)));
  const shown = tone ? found.filter((row) => row.tone === tone) : found;

  const search = useRef();
  useKey("/", () => search.current.select());
  const filter = (change) => set({ ...change, page: "" });
  const select = (name, label, value, options) => html`
    <select aria-label=${label} value=${value} onChange=${(event) => filter({ [name]: event.target.value })}>
      ${options.map(([option, text]) => html`<option key=${option} value=${option}>${text}</option>`)}
    </select>`;
  return html`
    <div class="tallies">
      ${Object.entries(tones).map(([each, label]) => html`
        <button class="tally card ${each}" aria-pressed=${tone === each} onClick=${() => filter({ tone: tone === each ? "" : each })}>
          <${Mark} tone=${each} /><span>${label}</span><b>${found.filter((row) => row.tone === each).length.toLocaleString()}</b>
        </button>`)}
    </div>
    <section class="card" onKeyDown=${arrowsAmong("input, tbody a")}>
      <div class="filters">
        <label class="search">
          <${Icon} name="search" />
          <input ref=${search} type="search" aria-label="Search" placeholder="Search names and messages" value=${q} onInput=${(event) => filter({ q: event.target.value })} />
          <kbd>/</kbd>
        </label>
        ${select("kind", "Kind", kind, [["", "Both kinds"], ["Application", "Applications"], ["WorkflowRun", "WorkflowRuns"]])}
        ${select("namespace", "Namespace", namespace, [["", "All namespaces"], ...namespaces.map((name) => [name, name])])}
        ${select("sort", "Order", sort, [["", "Urgent first"], ["name", "By name"], ["age", "Newest first"]])}
      </div>
      ${shown.length > 0
        ? html`<${Table} rows=${shown} page=${Number.parseInt(params.page) || 1} set=${set} />`
        : html`<${Blank} icon="search" title="Nothing matches"><a href=${href("")}>Clear the search and filters</a><//>`}
    </section>`;
}

function Table({ rows, page: asked, set }) {
  const pages = Math.ceil(rows.length / pageSize);
  const page = Math.max(1, Math.min(asked, pages));
  const [from, to] = [(page - 1) * pageSize, Math.min(page * pageSize, rows.length)];
  const turn = (by) => () => {
    set({ page: page + by });
    scrollTo(0, 0);
  };
  return html`
    <table class="owners">
      <thead><tr><th>Name</th><th>Namespace</th><th>Phase</th><th>Healthy</th><th>Message</th><th>Age</th></tr></thead>
      <tbody>${rows.slice(from, to).map((row) => html`<${Row} key=${row.key} row=${row} />`)}</tbody>
    </table>
    <footer class="pager">
      <span class="faint" role="status">${(from + 1).toLocaleString()}–${to.toLocaleString()} of ${rows.length.toLocaleString()}</span>
      ${pages > 1 && html`
        <button disabled=${page === 1} onClick=${turn(-1)}>Previous</button>
        <button disabled=${page === pages} onClick=${turn(1)}>Next</button>`}
    </footer>`;
}

const Row = ({ row }) => html`
  <tr>
    <td><a href=${href(row.key)} title=${row.name} aria-label=${row.name}><${Name} text=${row.name} /></a><small>${row.kind}</small></td>
    <td title=${row.namespace}>${row.namespace}</td>
    <td><${Badge} tone=${row.tone} phase=${row.phase} /></td>
    <td>${row.components > 0 && html`<span class="health"><i style=${{ width: `${(100 * row.healthy) / row.components}%` }} /></span>${row.healthy}/${row.components}`}</td>
    <td class="faint" title=${row.message}>${row.message}</td>
    <td class="faint"><${Age} since=${row.created} /></td>
  </tr>`;
