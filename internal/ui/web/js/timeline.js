// When each step ran, and for how long.
import { html } from "./html.js";
import { arrowsAmong } from "./keyboard.js";
import { duration, useNow } from "./time.js";
import { Blank, Mark, Name } from "./widgets.js";

const mostTicks = 8;
const tickSeconds = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600, 10800, 21600, 43200, 86400];

export function Timeline({ run, steps, chosen, entry, choose }) {
  const now = useNow(Boolean(run) && !run.finished);
  const begun = steps.filter((step) => step.started);
  if (begun.length === 0) return html`<section class="card"><${Blank} title="No step has started">Each one appears here when it does.<//></section>`;

  const endOf = (step) => step.ended || run.ended || now;
  const start = Math.min(...begun.map((step) => step.started));
  const seconds = Math.max(1, (Math.max(...begun.map(endOf)) - start) / 1000);
  const tick = tickSeconds.find((size) => seconds / size <= mostTicks) ?? 86400 * Math.ceil(seconds / 86400 / mostTicks);
  const ticks = Math.ceil(seconds / tick);
  const share = (millis) => `${millis / (10 * tick * ticks)}%`;
  return html`
    <section class="timeline card" aria-label="Timeline of the steps" style=${{ "--ticks": ticks }} onKeyDown=${arrowsAmong("[data-step]")}>
      <div class="axis" aria-hidden="true">
        <span>Step</span>
        <span class="ticks">${Array.from({ length: ticks }, (_, i) => html`<span>${i ? duration(i * tick * 1000) : "0"}</span>`)}</span>
        <span>Took</span>
      </div>
      ${steps.map((step) => html`
        <button key=${step.name} class="lane ${step.tone} ${step.group ? "sub" : ""}" data-step=${step.name} aria-pressed=${step.name === chosen}
          tabindex=${step.name === entry ? 0 : -1} title="${step.name}: ${step.phase}" onClick=${() => choose(step.name)}>
          <span class="name"><${Mark} tone=${step.tone} /><${Name} text=${step.name} /></span>
          <span class="track">${step.started && html`<i style=${{ left: share(step.started - start), width: share(endOf(step) - step.started) }} />`}</span>
          <span class="faint">${step.started ? duration(endOf(step) - step.started) : step.phase}</span>
        </button>`)}
    </section>`;
}
