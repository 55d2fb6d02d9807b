// An Application's revisions, and what differs between two.
import { get, ownerPath } from "./api.js";
import { html, useEffect, useState } from "./html.js";
import { arrowsAmong } from "./keyboard.js";
import { Age } from "./time.js";
import { Blank, Mark } from "./widgets.js";

export function Revisions({ owner, history: { revisions }, route }) {
  if (revisions.length === 0) return html`<${Blank} title="No revisions to show">One is made for each spec that the controller accepts.<//>`;
  const named = (name) => revisions.find((revision) => revision.name === name);
  const to = named(route.params.to) ?? named(owner.revision) ?? revisions[0];
  const from = route.params.from === "none" ? undefined : named(route.params.from) ?? revisions[revisions.indexOf(to) + 1];
  const short = ({ name }) => name.replace(`${owner.name}-`, "");
  return html`
    <div class="revisions">
      <nav class="card" aria-label="Revisions" onKeyDown=${arrowsAmong("button")}>
        ${revisions.map((revision) => html`
          <button key=${revision.name} aria-pressed=${revision === to} onClick=${() => route.set({ to: revision.name, from: "" })}>
            <${Mark} tone=${revision.tone} />
            <b>${short(revision)} ${revision.current && html`<span class="tag">current</span>`}</b>
            <small>${revision.phase} · <${Age} since=${revision.created} /> ago${revision.publishVersion && ` · ${revision.publishVersion}`}</small>
          </button>`)}
      </nav>
      <section class="card">
        <header class="card-head">
          <h2>${short(to)}</h2>
          <label class="faint">compared with${" "}
            <select value=${from?.name ?? "none"} onChange=${(event) => route.set({ to: to.name, from: event.target.value })}>
              ${revisions.filter((other) => other !== to).map((other) => html`<option key=${other.name} value=${other.name}>${short(other)}</option>`)}
              <option value="none">nothing</option>
            </select>
          </label>
        </header>
        <${Diff} key="${from?.name} ${to.name}" path="${ownerPath(owner.key)}/diff?${new URLSearchParams({ from: from?.name ?? "", to: to.name })}" />
      </section>
    </div>`;
}

function Diff({ path }) {
  const [{ patches, error }, setAnswer] = useState({});
  useEffect(() => {
    const control = new AbortController();
    get(path, control.signal).then((found) => setAnswer({ patches: found ?? [] }), (caught) => setAnswer({ error: caught }));
    return () => control.abort();
  }, [path]);
  if (error) return html`<${Blank} icon="alert" title="They could not be compared">${error.message}<//>`;
  if (!patches) return html`<p class="loading">Loading…</p>`;
  if (patches.length === 0) return html`<${Blank} title="They do not differ">Their specs, Workflows, Policies and definitions are the same.<//>`;
  return patches.map(({ title, lines }) => html`
    <div class="patch">
      <h3>${title}</h3>
      ${numbered(lines.slice(2)).map(({ kind, before, after, text }) => html`
        <div class="line ${kind}"><span>${before}</span><span>${after}</span><code>${text}</code></div>`)}
    </div>`);
}

// numbered gives each line of a unified diff its number on either side.
function numbered(lines) {
  let before, after;
  return lines.map((text) => {
    switch (text[0]) {
      case "@":
        [before, after] = text.match(/-(\d+).*\+(\d+)/).slice(1).map(Number);
        return { kind: "hunk", text };
      case "-":
        return { kind: "removed", before: before++, text };
      case "+":
        return { kind: "added", after: after++, text };
      default:
        return { kind: "", before: before++, after: after++, text };
    }
  });
}
