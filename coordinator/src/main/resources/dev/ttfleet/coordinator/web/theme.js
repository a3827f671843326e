// Light or dark: the system's choice, until the user makes one.
import { h } from "./dom.js";
import { recall, remember } from "./storage.js";

const THEMES = ["auto", "light", "dark"];
const root = document.documentElement;
root.dataset.theme = recall("theme") ?? "auto";

export function themeButton(page) {
  const onclick = () => {
    root.dataset.theme = THEMES[(THEMES.indexOf(root.dataset.theme) + 1) % THEMES.length];
    remember("theme", root.dataset.theme, true);
    page.draw();
  };
  return h("button.plain", { onclick }, `Theme: ${root.dataset.theme}`);
}
