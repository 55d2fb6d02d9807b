// Commands to a workflow: their buttons, the question before those that destroy, and the answer.
import { ownerPath, post } from "./api.js";
import { html, useEffect, useLayoutEffect, useRef, useState } from "./html.js";
import { Icon } from "./icons.js";
import { Mark, Notice } from "./widgets.js";

const toastTime = 4000;

// useActions returns run(action, body), which acts at once, and confirm(question, action, body), which asks first.
// Both act on the owner as it was when they were called.
export function useActions(owner, live) {
  const [asking, setAsking] = useState(null);
  const [busy, setBusy] = useState(false);
  const [answer, setAnswer] = useState(null);
  useEffect(() => {
    if (answer?.tone !== "good") return;
    const timer = setTimeout(() => setAnswer(null), toastTime);
    return () => clearTimeout(timer);
  }, [answer]);

  const run = async (action, body) => {
    setBusy(true);
    try {
      setAnswer({ tone: "good", ...(await post(`${ownerPath(owner.key)}/${action}`, { version: owner.version, ...body })) });
    } catch ({ message }) {
      setAnswer({ tone: "bad", message: `Could not ${action}: ${message}` });
    }
    setBusy(false);
  };
  const confirm = (question, action, body) => setAsking({ ...question, proceed: () => run(action, body) });
  const overlay = html`
    ${asking && html`<${Question} ...${asking} close=${() => setAsking(null)} />`}
    <div aria-live="polite">
      ${answer && html`
        <div class="toast card">
          <${Mark} tone=${answer.tone} /><span>${answer.message}</span>
          <button class="plain" aria-label="Dismiss" onClick=${() => setAnswer(null)}><${Icon} name="close" /></button>
        </div>`}
    </div>`;
  return { run, confirm, overlay, disabled: busy || !live };
}

function Question({ title, text, verb, proceed, close }) {
  const dialog = useRef();
  useLayoutEffect(() => dialog.current.showModal(), []);
  const answer = (yes) => () => {
    dialog.current.close();
    if (yes) proceed();
  };
  return html`
    <dialog ref=${dialog} class="card" aria-labelledby="question" onClose=${close}>
      <h2 id="question">${title}</h2>
      <p>${text}</p>
      <div class="buttons">
        <button autofocus onClick=${answer(false)}>Cancel</button>
        <button class="danger" onClick=${answer(true)}>${verb}</button>
      </div>
    </dialog>`;
}

const Command = ({ actions, icon, children, disabled, ...rest }) => html`
  <button disabled=${actions.disabled || disabled} ...${rest}><${Icon} name=${icon} />${children}</button>`;

export function Commands({ owner: { name, run }, steps, history, actions }) {
  const open = run && !run.finished;
  const pause = steps.find((step) => step.gate && step.timed);
  const terminate = () => actions.confirm({
    title: `Terminate ${name}?`, verb: "Terminate",
    text: "The steps under way fail, and the rest are skipped unless they have an “if”. A release that is not yet promoted is rolled back.",
  }, "terminate");
  const restart = () => actions.confirm({
    title: `Restart ${name}?`, verb: "Restart",
    text: "The results of this run are dropped. Every step runs again, and sends its requests and mail again.",
  }, "restart");
  const rollBack = () => actions.confirm({
    title: `Roll back to ${history.rollbackTo}?`, verb: "Roll back",
    text: "The Application gets that revision's spec, and its workflow runs. Objects that only the present spec has are deleted once it succeeds.",
  }, "rollback");
  return html`
    <div class="buttons">
      ${open && !run.suspended && html`<${Command} actions=${actions} icon="waiting" onClick=${() => actions.run("suspend")}>Suspend<//>`}
      ${open && run.suspended && !steps.some((step) => step.gate) && html`
        <${Command} actions=${actions} icon="play" class="primary" onClick=${() => actions.run("resume")}>Resume<//>`}
      ${pause && html`
        <${Command} actions=${actions} icon="play" title=${pause.name} onClick=${() => actions.run("approve", { step: pause.name, gate: pause.gate })}>Skip the pause<//>`}
      ${open && html`<${Command} actions=${actions} icon="stop" onClick=${terminate}>Terminate<//>`}
      ${run && html`<${Command} actions=${actions} icon="restart" onClick=${restart}>Restart<//>`}
      ${history && html`
        <${Command} actions=${actions} icon="undo" disabled=${!history.rollbackTo} title=${history.noRollback} onClick=${rollBack}>Roll back<//>`}
    </div>`;
}

const answers = { approve: "Approve", retry: "Retry", applyDirectly: "Apply directly" };

// Approvals puts each step's question, with the button that answers it. A release knows what its own means.
export const Approvals = ({ steps, releases, actions }) => steps.filter((step) => step.gate && !step.timed).map(({ name, gate, message = "" }) => {
  const asked = releases.find((release) => release.step === name && release.gate && message.endsWith(release.gate.message))?.gate;
  const answer = answers[asked?.question] ?? answers.approve;
  const button = html`
    <${Command} actions=${actions} icon="good" class="primary" aria-label="${answer} ${name}" onClick=${() => actions.run("approve", { step: name, gate })}>${answer}<//>`;
  return html`<${Notice} key=${name} tone="waiting" icon="waiting" action=${button}><b>${name}:</b> ${asked?.message ?? message}<//>`;
});

export function RestartFrom({ step, actions }) {
  const restart = () => actions.confirm({
    title: `Restart from ${step.name}?`, verb: "Restart",
    text: "This step runs again, and so do those that follow it or depend on it. Their results are dropped, and their requests and mail are sent again.",
  }, "restart", { step: step.name });
  return html`<${Command} actions=${actions} icon="restart" onClick=${restart}>Restart from here<//>`;
}
