// The workflow as a graph. Steps are buttons, over a drawing of the edges.
import { html, useLayoutEffect, useMemo, useRef, useState } from "./html.js";
import { Icon } from "./icons.js";
import { arrowsAmong } from "./keyboard.js";
import { layOut } from "./layout.js";
import { Elapsed } from "./time.js";
import { Mark, Name, useWidth } from "./widgets.js";

const margin = 28;
// A graph shrinks this far to fit, and scrolls beyond that.
const leastFit = 0.65;

export function Graph({ steps, chosen, entry, choose }) {
  const viewport = useRef();
  const room = useWidth(viewport) - 2 * margin;
  const [zoom, setZoom] = useState();
  const shape = JSON.stringify(steps.map(({ name, group, after }) => [name, group, after]));
  const layout = useMemo(() => room > 0 && layOut(steps, room), [shape, room]);
  const fit = Math.min(1, room / layout.width);
  const scale = zoom ?? Math.max(leastFit, fit);
  useLayoutEffect(() => centre(viewport.current), [layout, scale]);
  const byName = new Map(steps.map((step) => [step.name, step]));
  const zoomBy = (factor) => () => setZoom(Math.max(Math.min(fit, 0.25), Math.min(2, scale * factor)));
  return html`
    <section class="graph card" aria-label="Graph of the steps">
      <div class="zoom">
        <button aria-label="Zoom out" onClick=${zoomBy(0.8)}><${Icon} name="minus" /></button>
        <button aria-label="Zoom in" onClick=${zoomBy(1.25)}><${Icon} name="plus" /></button>
        <button aria-label="Fit the width" onClick=${() => setZoom(fit)}><${Icon} name="fit" /></button>
      </div>
      <svg class="markers" aria-hidden="true">
        <marker id="arrow" viewBox="0 0 8 8" refX="1" refY="4" markerWidth="7" markerHeight="7" markerUnits="userSpaceOnUse" orient="auto">
          <path d="M0 0L8 4L0 8z" />
        </marker>
      </svg>
      <div class="viewport" ref=${viewport} onPointerMove=${drag} onKeyDown=${arrowsAmong("[data-step]")}>
        ${layout && html`
          <div class="canvas" style=${{ ...place(layout, scale), padding: `${margin}px` }}>
            <div style=${{ transform: `scale(${scale})` }}><${Level} layout=${layout} byName=${byName} chosen=${chosen} entry=${entry} choose=${choose} /></div>
          </div>`}
      </div>
    </section>`;
}

// centre scrolls a wide graph to the chosen step, or else to its middle.
function centre(viewport) {
  const { left, width } = (viewport.querySelector("[aria-pressed=true]") ?? viewport.firstElementChild ?? viewport).getBoundingClientRect();
  viewport.scrollLeft += left + width / 2 - viewport.getBoundingClientRect().left - viewport.clientWidth / 2;
}

function drag({ buttons, pointerType, currentTarget, movementX, movementY }) {
  if (buttons !== 1 || pointerType !== "mouse") return;
  currentTarget.scrollLeft -= movementX;
  scrollBy(0, -movementY);
}

const place = ({ x = 0, y = 0, width, height }, scale = 1) => ({ left: `${x}px`, top: `${y}px`, width: `${width * scale}px`, height: `${height * scale}px` });

function Level({ layout, ...shared }) {
  const { byName, chosen } = shared;
  const edgeClass = ({ from, to, data }) => [byName.get(from).tone === "good" && "done", data && "data", (from === chosen || to === chosen) && "chosen"].filter(Boolean).join(" ");
  return html`
    <div class="level" style=${place(layout)}>
      <svg class="edges" aria-hidden="true">${layout.edges.map((edge) => html`<path class=${edgeClass(edge)} d=${edge.path} />`)}</svg>
      ${layout.boxes.map((box) => html`
        <div key=${box.name} class="box ${byName.get(box.name).tone} ${box.inner ? "group" : ""}" style=${place(box)}>
          <${Node} step=${byName.get(box.name)} ...${shared} />
          ${box.inner && html`<${Level} layout=${box.inner} ...${shared} />`}
        </div>`)}
    </div>`;
}

const Node = ({ step, chosen, entry, choose }) => html`
  <button class="node" data-step=${step.name} data-phase=${step.phase} aria-pressed=${step.name === chosen} aria-label="${step.name}, ${step.phase}"
    tabindex=${step.name === entry ? 0 : -1} title="${step.name}: ${step.phase}" onClick=${() => choose(step.name)}>
    <${Mark} tone=${step.tone} />
    <b><${Name} text=${step.title ?? step.name} /></b>
    <small>${step.phase === "skipped" || step.phase === "retrying" ? step.phase : step.type}</small>
    <small><${Elapsed} started=${step.started} ended=${step.ended} /></small>
  </button>`;
