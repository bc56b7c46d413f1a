// The dialog that lists the statements that were run.
import { box, button, element, fill, span } from "./dom.js";
import { shortened } from "./format.js";

/**
 * @param {import("./notebook.js").Notebook} notebook
 * @param {(sql: string) => void} choose
 */
export function showHistory(notebook, choose) {
  const search = element("input", {
    type: "search",
    placeholder: "Search the history",
    ariaLabel: "Search the history",
  });
  const list = box("history");
  const clear = button("Clear", () => (notebook.clearHistory(), draw()), { className: "quiet" });
  const close = button("Close", () => dialog.close());
  const dialog = element("dialog", { ariaLabel: "History" }, box("bar", search, clear, close), list);

  function draw() {
    const found = notebook.history.filter(({ sql }) => sql.toLowerCase().includes(search.value.toLowerCase()));
    const entries = found.map(({ sql, at }) =>
      element(
        "button",
        { type: "button", onclick: () => (dialog.close(), choose(sql)) },
        element("code", {}, shortened(sql, 400)),
        span("muted", new Date(at).toLocaleString()),
      ),
    );
    fill(list, ...entries, found.length === 0 && box("hint", "No statement."));
  }

  search.oninput = draw;
  dialog.onclose = () => dialog.remove();
  dialog.onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const stops = [search, ...list.querySelectorAll("button")];
    stops[stops.findIndex((stop) => stop === document.activeElement) + step]?.focus();
  };
  draw();
  document.body.append(dialog);
  dialog.showModal();
}
