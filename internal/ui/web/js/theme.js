// Light or dark: the system's choice, until the user makes one.
import { html, useState } from "./html.js";
import { Icon } from "./icons.js";

const storageKey = "lateen-theme";
const root = document.documentElement;
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

export function applyTheme() {
  root.dataset.theme = localStorage.getItem(storageKey) ?? (systemIsDark.matches ? "dark" : "light");
  dispatchEvent(new Event("themechange"));
}

systemIsDark.addEventListener("change", applyTheme);

export function ThemeButton() {
  const [, redraw] = useState();
  const other = root.dataset.theme === "dark" ? "light" : "dark";
  const toggle = () => {
    localStorage.setItem(storageKey, other);
    applyTheme();
    redraw(other);
  };
  const label = `Use the ${other} theme`;
  return html`<button class="plain" aria-label=${label} title=${label} onClick=${toggle}><${Icon} name=${other} /></button>`;
}
