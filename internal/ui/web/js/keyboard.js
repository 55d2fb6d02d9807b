// Keys, beyond what links and buttons answer to by themselves.
import { useLayoutEffect } from "./html.js";

// useKey acts on a key that is pressed outside any field or dialog.
export function useKey(key, act) {
  useLayoutEffect(() => {
    const pressed = (event) => {
      if (event.key !== key || event.ctrlKey || event.metaKey || event.target.closest("input, select, dialog")) return;
      event.preventDefault();
      act();
    };
    addEventListener("keydown", pressed);
    return () => removeEventListener("keydown", pressed);
  });
}

const moves = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 };

// arrowsAmong returns a handler that moves the focus among the elements below its own.
export const arrowsAmong = (selector) => (event) => {
  const move = moves[event.key];
  const sideways = event.key === "ArrowLeft" || event.key === "ArrowRight";
  if (!move || event.altKey || event.metaKey || event.target.matches(sideways ? "input, select" : "select")) return;
  const all = [...event.currentTarget.querySelectorAll(selector)];
  all[all.indexOf(event.target) + move]?.focus();
  event.preventDefault();
};
