// An Application's components and objects, by cluster.
import { html } from "./html.js";
import { Icon } from "./icons.js";
import { Badge, Blank, Mark } from "./widgets.js";

export function Clusters({ clusters }) {
  if (clusters.length === 0) return html`<${Blank} title="No objects yet">They appear here as the workflow applies them.<//>`;
  return clusters.map(({ name, components, objects }) => html`
    <section key=${name} class="cluster card">
      <header class="card-head">
        <${Icon} name="cluster" /><h2>${name}</h2>
        ${components.length > 0 && html`<span class="faint">${components.filter(({ healthy }) => healthy).length} of ${components.length} healthy</span>`}
      </header>
      ${components.map((component) => html`<${Component} ...${component} />`)}
      ${objects && html`<div class="component"><h3>${components.length > 0 ? "Other objects" : "Objects"}</h3><${Objects} objects=${objects} /></div>`}
    </section>`);
}

const Component = ({ name, type, namespace, healthy, message, details = {}, traits = [], objects }) => html`
  <div class="component">
    <div>
      <div class="title"><h3>${name}</h3><${Badge} tone=${healthy ? "good" : "bad"} phase=${healthy ? "healthy" : "unhealthy"} /></div>
      <p class="faint">${[type, namespace && `in ${namespace}`].filter(Boolean).join(" ")}</p>
      ${message && html`<p>${message}</p>`}
      ${Object.entries(details).map(([key, value]) => html`<p><span class="faint">${key}</span> ${value}</p>`)}
      ${traits.map((trait) => html`
        <p class="trait"><${Mark} tone=${trait.pending ? "idle" : trait.healthy ? "good" : "bad"} />${trait.type} <span class="faint">${trait.message}</span></p>`)}
    </div>
    ${objects && html`<${Objects} objects=${objects} />`}
  </div>`;

const Objects = ({ objects }) => html`
  <ul class="objects">
    ${objects.map(({ kind, namespace, name }) => html`
      <li><${Icon} name=${kind === "Secret" ? "lock" : "box"} /><span class="faint">${kind}</span><span>${name}</span><small>${namespace}</small></li>`)}
  </ul>`;
