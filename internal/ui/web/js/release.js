// A canary or blue-green release: its stages, where the traffic goes, and what its probes say.
import { html } from "./html.js";
import { Plot } from "./plot.js";
import { clock } from "./time.js";
import { Badge, Mark, plural } from "./widgets.js";

const routers = { replicas: "by the number of pods", httpRoute: "by an HTTPRoute", ingress: "by an Ingress", selector: "by the Service's selector" };
const outcomes = { pass: "good", fail: "bad", noData: "idle", error: "waiting" };
const mostPods = 40;
const mostOutcomes = 40;

export const Releases = ({ releases }) => releases.map((release) => html`
  <div key=${release.key} class="release">
    <section class="card stages">
      <header class="card-head"><h2>${release.kind}</h2><${Badge} tone=${release.tone} phase=${release.phase} /></header>
      <ol>${release.stages.map((stage, i) => html`<${Stage} ...${stage} number=${i + 1} last=${i === release.stages.length - 1} />`)}</ol>
      <p class="summary faint"><b>${release.step}:</b> ${release.summary}</p>
    </section>
    <div class="evidence">
      ${release.workloads.map((workload) => html`<${Split} key=${workload.kind + workload.name} ...${workload} release=${release} />`)}
      ${release.probes.toSorted((a, b) => (b.tone === "bad") - (a.tone === "bad")).map((probe) => html`<${Probe} key=${probe.name} ...${probe} />`)}
    </div>
  </div>`);

const Stage = ({ number, last, tone, weight, replicas, headers = {}, pause, approval }) => html`
  <li class=${tone} aria-current=${tone === "good" || tone === "idle" ? null : "step"}>
    <${Mark} tone=${tone} />
    <b>${last ? "Promote" : `Stage ${number}`}</b>
    <span class="weight">${weight}%</span>
    <small>
      ${[
        replicas && (typeof replicas === "number" ? plural(replicas, "pod") : `${replicas} of the pods`),
        ...Object.keys(headers).map((name) => `header ${name}`),
        pause && `pause ${pause}`,
        approval && "approval",
        last && "replace the stable version",
      ].filter(Boolean).join(" · ")}
    </small>
  </li>`;

function Split({ kind, name, router, stableRevision, stablePods, canaryPods, real, release }) {
  const [stable, canary] = release.kind === "canary" ? ["Stable", "Canary"] : ["Blue", "Green"];
  // After a promotion the workload itself runs the new version.
  const promoted = release.tone !== "bad" && ["draining", "closing", "promoted"].includes(release.phase);
  return html`
    <section class="card split">
      <header class="card-head"><h2>Traffic</h2><span class="faint">${kind} ${name}, split ${routers[router]}</span></header>
      <div class="sides">
        <${Side} side="stable" title=${stable} note=${promoted ? "new version" : stableRevision} share=${100 - real} pods=${stablePods} />
        <${Side} side="canary" title=${canary} note=${release.asked !== real && release.asked > 0 && `${release.asked}% asked`} share=${real} pods=${canaryPods} />
        <div class="shares" aria-hidden="true"><i class="stable" style=${{ width: `${100 - real}%` }} /><i class="canary" style=${{ width: `${real}%` }} /></div>
      </div>
    </section>`;
}

const Side = ({ side, title, note, share, pods }) => html`
  <div class="side ${side}">
    <p><b>${title}</b> ${note && html`<span class="tag">${note}</span>`}</p>
    <strong>${share}%</strong>
    <p class="pods">${Array.from({ length: Math.min(pods, mostPods) }, () => html`<i />`)}<small>${plural(pods, "pod")}</small></p>
  </div>`;

const Probe = ({ name, verdict, tone, summary, limits, samples }) => html`
  <section class="card probe">
    <header class="card-head">
      <h2>${name}</h2><${Badge} tone=${tone} phase=${verdict} />
      <span class="outcomes" aria-hidden="true">
        ${samples.slice(-mostOutcomes).map(({ time, outcome, detail }) => html`<i key=${time} class=${outcomes[outcome]} title="${clock(time)} ${outcome}: ${detail}" />`)}
      </span>
    </header>
    ${samples.some(({ value }) => value !== null) && html`<${Plot} samples=${samples} limits=${limits} label="Samples of ${name}" />`}
    <p class="summary faint">${summary.replace(`probe "${name}" ${verdict}: `, "")}</p>
  </section>`;
