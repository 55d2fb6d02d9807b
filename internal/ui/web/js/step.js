// All that is known of one step.
import { RestartFrom } from "./actions.js";
import { html } from "./html.js";
import { Icon } from "./icons.js";
import { clock, Elapsed } from "./time.js";
import { Badge, Facts } from "./widgets.js";

export const StepPanel = ({ step, properties, choose, close, actions }) => html`
  <aside class="step card" aria-label="Step ${step.name}">
    <header>
      <h2>${step.name}</h2>
      <button class="plain" aria-label="Close" onClick=${close}><${Icon} name="close" /></button>
    </header>
    <div class="state">
      <${Badge} tone=${step.tone} phase=${step.phase} />
      ${step.restartable && html`<${RestartFrom} step=${step} actions=${actions} />`}
    </div>
    ${step.message && html`<p class="message ${step.tone}">${step.message}</p>`}
    <${Facts} facts=${{
      Type: step.type,
      Attempts: step.attempts,
      Started: step.started && clock(step.started),
      [step.ended ? "Took" : "Running for"]: step.started && html`<${Elapsed} started=${step.started} ended=${step.ended} />`,
      Timeout: step.timeout,
      Group: step.group,
    }} />
    ${step.if && html`<h3>Runs if</h3><pre>${step.if}</pre>`}
    ${step.after && html`
      <h3>Waits for</h3>
      <ul>${step.after.map((link) => html`<li><button class="link" onClick=${() => choose(link.step)}>${link.step}</button> <small>${link.reason}</small></li>`)}</ul>`}
    <${Variables} title="Inputs" arrow="→" variables=${step.inputs} written=${Boolean(step.started)} />
    <${Variables} title="Outputs" arrow="←" variables=${step.outputs} written=${step.tone === "good"} />
    ${properties && html`<h3>Properties</h3><pre>${properties}</pre>`}
  </aside>`;

// A variable that has been written and has no value here is secret, unreadable or a loop's item.
const Variables = ({ title, arrow, variables, written }) => variables && html`
  <h3>${title}</h3>
  <ul>
    ${variables.map(({ name, via, value }) => html`
      <li>
        <code>${name}</code> ${via && html`<small>${arrow} ${via}</small>`}
        ${value ? html`<pre>${value}</pre>` : html`<p class="faint">${written ? "Not shown. What derives from a Secret never is." : "No value yet."}</p>`}
      </li>`)}
  </ul>`;
