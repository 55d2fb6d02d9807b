// Light or dark: the system's choice, until the user makes one.
import { html, useLayoutEffect, useState } from "./html.js";
import { Icon } from "./icons.js";

const storageKey = "lateen-theme";
const root = document.documentElement;
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

export function applyTheme() {
  root.dataset.theme = localStorage.getItem(storageKey) ?? (systemIsDark.matches ? "dark" : "light");
  dispatchEvent(new Event("themechange"));
}

systemIsDark.addEventListener("change", applyTheme);

// useTheme returns "light" or "dark", and redraws its component when that changes.
export function useTheme() {
  const [, redraw] = useState();
  useLayoutEffect(() => {
    addEventListener("themechange", redraw);
    return () => removeEventListener("themechange", redraw);
  }, []);
  return root.dataset.theme;
}

export function ThemeButton() {
  const other = useTheme() === "dark" ? "light" : "dark";
  const toggle = () => {
    localStorage.setItem(storageKey, other);
    applyTheme();
  };
  const label = `Use the ${other} theme`;
  return html`<button class="plain" aria-label=${label} title=${label} onClick=${toggle}><${Icon} name=${other} /></button>`;
}
