// Builds elements. A string always becomes a text node.

// The grid's library writes some strings as HTML. Under this policy, none of them can hold a tag.
/** @type {any} */ (window).trustedTypes?.createPolicy("default", {
  createHTML: (/** @type {string} */ text) => text.replaceAll("<", "&lt;"),
});

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {NoInfer<Partial<HTMLElementTagNameMap[Tag]>>} properties
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties = {}, ...children) {
  const made = document.createElement(tag);
  Object.assign(made, properties);
  fill(made, ...children);
  return made;
}

/**
 * @param {Element} parent
 * @param {Child[]} children
 */
export function fill(parent, ...children) {
  parent.replaceChildren(...children.filter((child) => typeof child === "string" || child instanceof Node));
}

/**
 * @param {string} className
 * @param {Child[]} children
 */
export function box(className, ...children) {
  return element("div", { className }, ...children);
}

/**
 * @param {string} className
 * @param {string} text
 */
export function span(className, text) {
  return element("span", { className }, text);
}

/**
 * @param {string} label
 * @param {() => unknown} action
 * @param {Partial<HTMLButtonElement>} properties
 */
export function button(label, action, properties = {}) {
  return element("button", { type: "button", onclick: () => void action(), ...properties }, label);
}

/**
 * @param {string} label
 * @param {HTMLElement} control
 */
export function labelled(label, control) {
  control.ariaLabel = label;
  return element("label", {}, span("muted", label), control);
}

/** @param {unknown} failure */
export function alertOf(failure) {
  const message = failure instanceof Error ? failure.message : String(failure);
  return element("div", { className: "notice error", role: "alert" }, message);
}

/**
 * @param {string[]} headings
 * @param {Child[][]} rows
 */
export function plainTable(headings, rows) {
  return element(
    "table",
    { className: "plain" },
    element("thead", {}, element("tr", {}, ...headings.map((heading) => element("th", { scope: "col" }, heading)))),
    element("tbody", {}, ...rows.map((row) => element("tr", {}, ...row.map((cell) => element("td", {}, cell))))),
  );
}

/**
 * @param {string} label
 * @param {() => string} text
 */
export function copyButton(label, text) {
  const copy = button(
    "Copy",
    async () => {
      await navigator.clipboard.writeText(text());
      copy.textContent = "Copied";
      setTimeout(() => (copy.textContent = "Copy"), 1500);
    },
    { ariaLabel: `Copy ${label}`, className: "quiet" },
  );
  return copy;
}
