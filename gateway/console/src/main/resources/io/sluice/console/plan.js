// Draws the lines of EXPLAIN as a tree of boxes.
import { box, element, span } from "./dom.js";
import { counted, duration } from "./format.js";

/** @typedef {{text: string, rows?: number, milliseconds?: number, inputs: Step[]}} Step */

const LINE = /^( *)([^]*?)(?: \[(\d+) rows, (\d+) ms\])?$/;
const TITLE = /^(?:Scan [^:]*|\w+ join|\w+)/;

/**
 * Each step is indented below the one that it feeds. Later lines with no indent are remarks.
 *
 * @param {string[]} lines
 */
export function drawPlan(lines) {
  /** @type {Step[]} */
  const top = [];
  /** @type {Step[]} */
  const path = [];
  for (const line of lines) {
    const [, indent = "", text = "", rows, milliseconds] = LINE.exec(line) ?? [];
    /** @type {Step} */
    const step = { text, inputs: [], ...(rows && { rows: Number(rows), milliseconds: Number(milliseconds) }) };
    path.length = Math.min(path.length, indent.length >> 1);
    (path.at(-1)?.inputs ?? top).push(step);
    path.push(step);
  }
  const [root, ...remarks] = top;
  const legend =
    root.rows === undefined
      ? "Rows flow upwards. Analyze runs the query, and adds each step's rows and time."
      : "Rows flow upwards. A step's time includes its inputs, and is summed over its threads.";
  return box(
    "plan",
    element("p", { className: "muted" }, [legend, ...remarks.map(({ text }) => `${text}.`)].join(" ")),
    element("ul", {}, draw(root, slowest(root))),
  );
}

/**
 * @param {Step} step
 * @param {number} longest
 * @returns {HTMLElement}
 */
function draw({ text, rows, milliseconds = 0, inputs }, longest) {
  const title = TITLE.exec(text)?.[0] ?? "";
  const detail = text.slice(title.length).replace(/^:? /, "");
  return element(
    "li",
    {},
    box(
      text.startsWith("Scan") ? "step source" : "step",
      element("strong", {}, title),
      detail && element("div", { className: "detail", tabIndex: detail.length > 200 ? 0 : -1 }, detail),
      rows !== undefined && box("counters", span("", counted(rows, "row")), span("", duration(milliseconds))),
      rows !== undefined &&
        element("meter", { max: Math.max(1, longest), value: milliseconds, ariaLabel: "Share of the time" }),
    ),
    inputs.length > 0 && element("ul", {}, ...inputs.map((input) => draw(input, longest))),
  );
}

/**
 * @param {Step} step
 * @returns {number}
 */
function slowest({ milliseconds = 0, inputs }) {
  return Math.max(milliseconds, ...inputs.map(slowest));
}
