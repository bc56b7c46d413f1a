// Light or dark: as the system has it, until the user chooses.
import { button } from "./dom.js";

const KEY = "sluice.theme";
const system = matchMedia("(prefers-color-scheme: dark)");

function current() {
  return localStorage.getItem(KEY) ?? (system.matches ? "dark" : "light");
}

export function applyTheme() {
  document.documentElement.style.colorScheme = current();
  dispatchEvent(new Event("theme"));
}

export function themeButton() {
  system.onchange = applyTheme;
  const toggle = () => {
    localStorage.setItem(KEY, current() === "dark" ? "light" : "dark");
    applyTheme();
  };
  return button("◐", toggle, { ariaLabel: "Light or dark", title: "Light or dark", className: "quiet" });
}
