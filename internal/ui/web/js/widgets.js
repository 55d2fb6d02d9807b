// Small pieces that every view uses.
import { html, useLayoutEffect, useState } from "./html.js";
import { Icon } from "./icons.js";

// A tone has a shape as well as a colour.
export const Mark = ({ tone }) => html`<span class="mark ${tone}"><${Icon} name=${tone} /></span>`;

// words turns "workflowSuspending" into "workflow suspending".
export const words = (phase) => phase.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);

export const plural = (count, noun) => `${count.toLocaleString()} ${noun}${count === 1 ? "" : "s"}`;

export const Badge = ({ tone, phase }) => html`<span class="badge ${tone}"><${Mark} tone=${tone} />${words(phase)}</span>`;

// Name shortens in the middle, since names that are alike differ at their ends.
const keptEnd = 7;
export const Name = ({ text }) => html`<span class="cut"><span>${text.slice(0, -keptEnd)}</span>${text.slice(-keptEnd)}</span>`;

export const Notice = ({ tone, icon = "alert", children, action }) => html`
  <div class="notice ${tone}" role="status"><${Icon} name=${icon} /><div>${children}</div>${action}</div>`;

// Blank stands in for a view that has nothing to show.
export const Blank = ({ icon = "box", title, children }) => html`
  <div class="blank"><${Icon} name=${icon} /><h2>${title}</h2><p>${children}</p></div>`;

export const Facts = ({ facts }) => html`
  <dl class="facts">
    ${Object.entries(facts).map(([name, value]) => value ? html`<div key=${name}><dt>${name}</dt><dd>${value}</dd></div>` : null)}
  </dl>`;

// useWidth returns the inner width of an element, or 0 before it is laid out.
export function useWidth(ref) {
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const element = ref.current;
    const observer = new ResizeObserver(() => setWidth(element.clientWidth));
    observer.observe(element);
    setWidth(element.clientWidth);
    return () => observer.disconnect();
  }, []);
  return width;
}
