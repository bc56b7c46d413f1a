// A row of tabs, of which one panel shows.
import { button, element } from "./dom.js";

export class Tabs {
  list = element("div", { className: "tabs", role: "tablist" });
  current = "";
  #tabs;
  #onShow;

  /**
   * @param {Record<string, HTMLElement>} panels by their labels
   * @param {(label: string) => void} onShow
   */
  constructor(panels, onShow = () => {}) {
    this.#onShow = onShow;
    this.#tabs = Object.entries(panels).map(([label, panel]) => {
      Object.assign(panel, { role: "tabpanel", ariaLabel: label, hidden: true });
      return { label, panel, tab: button(label, () => this.show(label), { role: "tab" }) };
    });
    this.list.append(...this.#tabs.map(({ tab }) => tab));
    this.list.onkeydown = ({ key }) => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
      if (!step) return;
      const offered = this.#tabs.filter(({ tab }) => !tab.hidden);
      const next = offered.at((offered.findIndex(({ label }) => label === this.current) + step) % offered.length);
      next?.tab.focus();
      next?.tab.click();
    };
  }

  /**
   * Stays on the current tab if that is among them, and otherwise shows the first.
   *
   * @param {string[]} labels
   */
  offer(...labels) {
    this.#tabs.forEach(({ label, tab }) => (tab.hidden = !labels.includes(label)));
    this.show(labels.includes(this.current) ? this.current : (labels[0] ?? ""));
  }

  /** @param {string} shown */
  show(shown) {
    this.current = shown;
    for (const { label, panel, tab } of this.#tabs) {
      panel.hidden = label !== shown;
      tab.ariaSelected = String(label === shown);
      tab.tabIndex = label === shown ? 0 : -1;
    }
    this.#onShow(shown);
  }
}
