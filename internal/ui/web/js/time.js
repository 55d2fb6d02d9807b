// Times as people read them. A status keeps whole seconds.
import { html, useEffect, useState } from "./html.js";

const units = [["d", 86400], ["h", 3600], ["m", 60], ["s", 1]];

// duration gives up to `count` units, as in "3m 20s".
export function duration(millis, count = 2) {
  let seconds = Math.floor(millis / 1000);
  const first = units.findIndex(([, size]) => seconds >= size);
  if (first < 0) return "<1s";
  const words = [];
  for (const [unit, size] of units.slice(first, first + count)) {
    if (seconds >= size) words.push(Math.floor(seconds / size) + unit);
    seconds %= size;
  }
  return words.join(" ");
}

export const clock = (millis) => new Date(millis).toLocaleTimeString([], { hour12: false });

// useNow redraws its component each second while `ticking`.
export function useNow(ticking = true) {
  const [, redraw] = useState();
  useEffect(() => {
    if (!ticking) return;
    const timer = setInterval(() => redraw(Date.now()), 1000);
    return () => clearInterval(timer);
  }, [ticking]);
  return Date.now();
}

export function Elapsed({ started, ended }) {
  const now = useNow(Boolean(started) && !ended);
  return started ? duration((ended || now) - started) : null;
}

export function Age({ since }) {
  return html`<time title=${new Date(since).toLocaleString()}>${duration(useNow() - since, 1)}</time>`;
}
