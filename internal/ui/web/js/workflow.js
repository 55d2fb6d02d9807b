// A run's steps, as a graph or a timeline, beside the one that is chosen.
import { Graph } from "./graph.js";
import { html } from "./html.js";
import { useKey } from "./keyboard.js";
import { StepPanel } from "./step.js";
import { Timeline } from "./timeline.js";
import { Blank } from "./widgets.js";

export function Workflow({ view, run, steps, properties, route, actions }) {
  const chosen = steps.find(({ name }) => name === route.params.step);
  const choose = (step) => route.set({ tab: view, step });
  const close = () => {
    document.querySelector("[data-step][aria-pressed=true]")?.focus();
    choose("");
  };
  useKey("Escape", close);
  if (steps.length === 0) return html`<${Blank} title="No steps">This workflow has nothing to run.<//>`;
  // Tab stops at one step, the entry, and so reaches the panel next. The arrow keys reach the others.
  return html`
    <div class="workflow">
      <${view === "graph" ? Graph : Timeline} run=${run} steps=${steps} chosen=${chosen?.name} entry=${(chosen ?? steps[0]).name} choose=${choose} />
      ${chosen && html`<${StepPanel} key=${chosen.name} step=${chosen} properties=${Object.hasOwn(properties, chosen.name) && properties[chosen.name]} choose=${choose} close=${close} actions=${actions} />`}
    </div>`;
}
