// The page of one Application or WorkflowRun: its head, and a tab for each view.
import { Approvals, Commands, useActions } from "./actions.js";
import { ownerPath } from "./api.js";
import { Clusters } from "./clusters.js";
import { html } from "./html.js";
import { arrowsAmong } from "./keyboard.js";
import { Releases } from "./release.js";
import { Revisions } from "./revisions.js";
import { href } from "./route.js";
import { mergeReleases } from "./samples.js";
import { blocked, isLive, Problem, Shortfalls } from "./status.js";
import { useStream } from "./stream.js";
import { Age, Elapsed } from "./time.js";
import { Badge, Blank, Facts, Notice } from "./widgets.js";
import { Workflow } from "./workflow.js";

function merge(data, update) {
  // A release that has ended is shown until the next run.
  const sameRun = !update.owner || update.owner.version === data.owner?.version;
  const known = data.releases?.filter(({ ended }) => sameRun || !ended);
  return { ...data, ...update, releases: mergeReleases(known, update.releases) };
}

export const useOwner = (key) => useStream(ownerPath(key), merge);

export function Owner({ stream, route }) {
  const instead = blocked(stream);
  if (instead) return instead;
  const { owner, problems } = stream.data;
  if (owner) return html`<${Page} stream=${stream} route=${route} />`;
  if (problems.length > 0) return html`<${Problem} problem=${problems[0]} />`;
  return html`<${Blank} title="It is not here">${route.key} has been deleted, or is yet to be made. <a href=${href("")}>See all</a><//>`;
}

function Page({ stream, route }) {
  const { owner, steps, properties, clusters, history, releases, problems } = stream.data;
  const actions = useActions(owner, isLive(stream));
  const workflow = (view) => html`<${Workflow} view=${view} run=${owner.run} steps=${steps} properties=${properties} route=${route} actions=${actions} />`;
  const tabs = {
    ...(releases.length > 0 && { release: () => html`<${Releases} releases=${releases} />` }),
    graph: () => workflow("graph"),
    timeline: () => workflow("timeline"),
    ...(history && {
      objects: () => html`<${Clusters} clusters=${clusters ?? []} />`,
      revisions: () => html`<${Revisions} owner=${owner} history=${history} route=${route} />`,
    }),
  };
  const tab = Object.hasOwn(tabs, route.params.tab) ? route.params.tab : Object.keys(tabs)[0];
  const top = steps.filter((step) => !step.group);
  return html`
    <${Shortfalls} link=${stream.link} problems=${problems} />
    <header class="head">
      <div class="title"><h1>${owner.name}</h1><${Badge} tone=${owner.tone} phase=${owner.phase} /></div>
      <${Commands} owner=${owner} steps=${steps} history=${history} actions=${actions} />
      <${Facts} facts=${{
        Kind: owner.kind,
        Namespace: owner.namespace,
        Revision: owner.revision,
        Healthy: owner.components && `${owner.healthy} of ${owner.components}`,
        "Steps ended": top.length && `${top.filter(({ tone, phase }) => tone === "good" || tone === "bad" || phase === "skipped").length} of ${top.length}`,
        [owner.run?.finished ? "Took" : "Running for"]: owner.run?.started && html`<${Elapsed} ...${owner.run} />`,
        Age: html`<${Age} since=${owner.created} />`,
        Now: owner.run && owner.tone === "busy" && html`<span class="now" title=${owner.message}>${owner.message}</span>`,
      }} />
    </header>
    ${owner.message && (owner.tone === "bad" || !owner.run) && html`<${Notice} tone=${owner.tone}>${owner.message}<//>`}
    <${Approvals} steps=${steps} releases=${releases} actions=${actions} />
    <nav class="tabs" aria-label="Views" onKeyDown=${arrowsAmong("a")}>
      ${Object.keys(tabs).map((name) => html`
        <a key=${name} href=${href(owner.key, { tab: name, step: route.params.step })} aria-current=${name === tab ? "page" : null}>${name}</a>`)}
    </nav>
    ${tabs[tab]()}
    ${actions.overlay}`;
}
