// Says when a page is cut off from the server, the cluster or its rights.
import { html } from "./html.js";
import { Blank, Notice } from "./widgets.js";

// isLive reports whether what a stream has sent is up to date.
export const isLive = ({ link, data }) => link === "live" && !data.problems.some(({ reason }) => reason === "disconnected");

export function Connection({ stream }) {
  const [tone, text] = stream.link === "connecting" ? ["idle", "Connecting"] : isLive(stream) ? ["good", "Live"] : ["bad", "Disconnected"];
  return html`<span class="connection ${tone}" role="status">${text}</span>`;
}

// blocked returns what to show in place of a page that has nothing to go on, or null.
export function blocked({ link, error, data }) {
  if (error?.status === 401) {
    return html`<${Blank} icon="lock" title="This page needs its token">Open the address that <code>lateen</code> printed. The token is new at each start.<//>`;
  }
  if (link === "refused") return html`<${Blank} icon="alert" title="There is no such page">${error.message}<//>`;
  if (data) return null;
  if (link === "lost") return html`<${Blank} icon="alert" title="Disconnected"><code>lateen</code> does not answer. Trying again…<//>`;
  return html`<p class="loading" role="status">Loading…</p>`;
}

export function Problem({ problem: { reason, message } }) {
  const [icon, title] = {
    forbidden: ["lock", "You may not see this"],
    missing: ["box", "This cluster does not have Lateen installed"],
    unreadable: ["alert", "This could not be read"],
    disconnected: ["alert", "The cluster does not answer"],
  }[reason];
  return html`<${Blank} icon=${icon} title=${title}>${message}<//>`;
}

// Shortfalls warns of what a page lacks, above what it has.
export function Shortfalls({ link, problems }) {
  if (link === "lost") {
    return html`<${Notice} tone="bad"><b>Disconnected.</b> <code>lateen</code> does not answer, so this may be out of date. Trying again…<//>`;
  }
  const cutOff = problems.find(({ reason }) => reason === "disconnected");
  if (cutOff) {
    return html`<${Notice} tone="bad"><b>The cluster does not answer,</b> so this may be out of date. <small>${cutOff.message}</small><//>`;
  }
  return problems.length > 0 && html`
    <${Notice} tone="idle" icon=${problems.every(({ reason }) => reason === "forbidden") ? "lock" : "alert"}>
      <details>
        <summary>Shown without ${new Intl.ListFormat("en", { type: "disjunction" }).format(problems.map(({ about }) => about))}</summary>
        ${problems.map(({ message }) => html`<p><small>${message}</small></p>`)}
      </details>
    <//>`;
}
