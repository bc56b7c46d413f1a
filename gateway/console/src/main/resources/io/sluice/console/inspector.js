// Shows one value in full. JSON unfolds, whether it is a nested value or text.
import { box, button, copyButton, element, fill, span } from "./dom.js";
import { counted, whole } from "./format.js";

const SHOWN_CHARACTERS = 200_000;
const SHOWN_ENTRIES = 200;

/** A number as it was written, since a double would round it. */
class Digits {
  /** @param {string} text */
  constructor(text) {
    this.text = text;
  }
}

export class Inspector {
  root = element("section", { className: "inspector", ariaLabel: "Value", hidden: true });
  #onClose;

  /** @param {() => void} onClose */
  constructor(onClose) {
    this.#onClose = onClose;
    this.root.onkeydown = (event) => {
      if (event.key !== "Escape") return;
      event.preventDefault();
      this.#close();
    };
  }

  #close() {
    this.root.hidden = true;
    this.#onClose();
  }

  /**
   * @param {import("./api.js").Column} column
   * @param {string | null} value
   */
  show({ name, type }, value) {
    const parsed = value === null ? undefined : parse(value);
    const heading = box(
      "bar",
      element("strong", {}, name),
      element("span", { className: "muted grow", title: type }, type),
      value !== null && copyButton("the value", () => value),
      button("×", () => this.#close(), { ariaLabel: "Close the value", className: "quiet" }),
    );
    const asText = () => element("details", {}, element("summary", {}, span("muted", "As text")), text(value));
    fill(
      this.root,
      heading,
      parsed === undefined ? box("value", text(value)) : box("value", ...entries(parsed), asText()),
    );
    this.root.hidden = false;
  }
}

/** @param {string | null} value */
function text(value) {
  if (!value) return span("null", value === null ? "NULL" : "empty text");
  const rest = value.length - SHOWN_CHARACTERS;
  return element(
    "pre",
    {},
    value.slice(0, SHOWN_CHARACTERS),
    rest > 0 && span("null", ` … ${counted(rest, "more character")}, which Copy includes`),
  );
}

/**
 * @param {string} json
 * @returns {object | undefined}
 */
function parse(json) {
  if (!/^\s*[[{]/.test(json)) return undefined;
  try {
    // A browser that does not give the source throws here, and so shows the text and no rounded number.
    const reviver = (/** @type {string} */ _, /** @type {unknown} */ value, /** @type {any} */ context) =>
      typeof value === "number" ? new Digits(context.source) : value;
    return JSON.parse(json, /** @type {any} */ (reviver));
  } catch {
    return undefined;
  }
}

/**
 * @param {object} parent
 * @returns {HTMLElement[]}
 */
function entries(parent, from = 0) {
  const all = Object.entries(parent);
  // SQL counts the elements of an array from 1.
  const nodes = all
    .slice(from, from + SHOWN_ENTRIES)
    .map(([key, value]) => node(Array.isArray(parent) ? `[${Number(key) + 1}]` : key, value));
  const rest = all.length - from - SHOWN_ENTRIES;
  const more = button(`${whole(rest)} more…`, () => more.replaceWith(...entries(parent, from + SHOWN_ENTRIES)), {
    className: "quiet",
  });
  return rest > 0 ? [...nodes, more] : nodes;
}

/**
 * @param {string} key
 * @param {unknown} value
 * @returns {HTMLElement}
 */
function node(key, value) {
  const label = span("key", `${key}: `);
  if (value === null) return box("leaf", label, span("null", "NULL"));
  if (value instanceof Digits) return box("leaf", label, span("tok-number", value.text));
  if (typeof value !== "object") return box("leaf", label, span(`tok-${typeof value}`, JSON.stringify(value)));
  const count = counted(Object.keys(value).length, Array.isArray(value) ? "element" : "field");
  const folder = element("details", {}, element("summary", {}, label, span("muted", count)));
  folder.addEventListener("toggle", () => folder.append(...entries(value)), { once: true });
  return folder;
}
