// The schemas, tables and columns, as a tree that can be searched.
import { box, button, element, fill, span } from "./dom.js";
import { whole } from "./format.js";

/** @import { Catalog, Entry } from "./catalog.js" */
/**
 * @typedef {object} Item
 * @property {string} key
 * @property {number} level
 * @property {string} kind
 * @property {string} label
 * @property {string} [detail]
 * @property {boolean} [open] only for an item that has children
 * @property {() => void} [choose]
 */

/** Of each schema. The rest come on request, so that thousands of topics cost no time. */
const PAGE = 200;

export class Tree {
  #search = element("input", { type: "search", placeholder: "Search tables", ariaLabel: "Search tables" });
  #list = element("div", { className: "tree", role: "tree", ariaLabel: "Schemas" });
  /** @type {Map<string, boolean>} */
  #opened = new Map();
  /** @type {Map<string, number>} */
  #shown = new Map();
  /** @type {Map<string, unknown>} What has been asked for: null while it is under way, or the answer, or an Error. */
  #loaded = new Map();
  /** @type {Item[]} */
  #items = [];
  #active = "";
  #selected = "";
  #catalog;
  #actions;

  /**
   * @param {Catalog} catalog
   * @param {string | null} firstSchema
   * @param {{show: (schema: string, name: string) => void, insert: (sql: string) => void}} actions
   */
  constructor(catalog, firstSchema, actions) {
    this.#catalog = catalog;
    this.#actions = actions;
    if (firstSchema !== null) this.#opened.set(catalog.sqlName(firstSchema), true);
    const reload = button("↻", () => catalog.forget(), {
      ariaLabel: "Reload the tables",
      title: "Reload",
      className: "quiet",
    });
    this.root = element("aside", { ariaLabel: "Catalog" }, box("bar", this.#search, reload), this.#list);
    this.#search.oninput = () => {
      this.#shown.clear();
      this.#draw();
    };
    this.#search.onkeydown = (event) => {
      if (event.key !== "ArrowDown" && event.key !== "Enter") return;
      event.preventDefault();
      const first = this.#items.find(({ level, choose }) => level === 2 && choose) ?? this.#items[0];
      this.#focus(first);
      if (event.key === "Enter") first?.choose?.();
    };
    this.#list.onkeydown = (event) => this.#onKey(event);
    catalog.addEventListener("change", () => {
      this.#loaded = new Map();
      this.#draw();
    });
    this.#draw();
  }

  focusSearch() {
    this.#search.select();
  }

  /** @param {string} sqlName of the table that is on show, or empty */
  select(sqlName) {
    this.#selected = sqlName;
    this.#draw();
  }

  #draw() {
    const hadFocus = this.#list.contains(document.activeElement);
    const wanted = this.#search.value.trim().toLowerCase();
    this.#items = this.#catalog.schemas.flatMap((schema) => this.#schemaItems(schema, wanted));
    if (!this.#items.some(({ key }) => key === this.#active)) this.#active = this.#items[0]?.key ?? "";
    fill(this.#list, ...this.#items.map((item) => this.#row(item)));
    if (this.#items.length === 0)
      fill(this.#list, box("hint", wanted ? "No table has that name." : "You can see no schema."));
    if (hadFocus) this.#focus(this.#items.find(({ key }) => key === this.#active));
  }

  /**
   * @param {string} schema
   * @param {string} wanted
   * @returns {Item[]}
   */
  #schemaItems(schema, wanted) {
    const key = this.#catalog.sqlName(schema);
    const head = { key, level: 1, kind: "schema", label: schema, open: wanted !== "" || !!this.#opened.get(key) };
    if (!head.open) return [head];
    const tables = this.#load(key, () => this.#catalog.tables(schema));
    if (!Array.isArray(tables)) return [head, waiting(key, 2, tables)];
    const words = wanted.split(/\s+/);
    const matches = (/** @type {string} */ name) => words.every((word) => name.toLowerCase().includes(word));
    const found = tables.filter(
      ({ name }) =>
        matches(`${schema}.${name}`) || this.#catalog.knownColumns(schema, name).some((column) => matches(column.name)),
    );
    if (wanted && found.length === 0) return [];
    const most = this.#shown.get(key) ?? PAGE;
    const items = [
      { ...head, detail: wanted ? `${whole(found.length)} of ${whole(tables.length)}` : whole(tables.length) },
      ...found.slice(0, most).flatMap((table) => this.#tableItems(schema, table)),
    ];
    if (found.length > most) {
      const choose = () => {
        this.#shown.set(key, most + 5 * PAGE);
        this.#active = this.#catalog.sqlName(schema, found[most].name);
        this.#draw();
      };
      items.push({ key: `${key} more`, level: 2, kind: "more", label: `${whole(found.length - most)} more…`, choose });
    }
    return items;
  }

  /**
   * @param {string} schema
   * @param {Entry} entry
   * @returns {Item[]}
   */
  #tableItems(schema, { name, view }) {
    const key = this.#catalog.sqlName(schema, name);
    const choose = () => this.#actions.show(schema, name);
    const head = {
      key,
      level: 2,
      kind: "table",
      label: name,
      detail: view ? "view" : "",
      open: !!this.#opened.get(key),
      choose,
    };
    if (!head.open) return [head];
    const columns = this.#load(key, async () => (await this.#catalog.table(schema, name)).columns);
    if (!Array.isArray(columns)) return [head, waiting(key, 3, columns)];
    return [
      head,
      ...columns.map((column) => ({
        key: this.#catalog.sqlName(schema, name, column.name),
        level: 3,
        kind: column.hidden ? "column muted" : "column",
        label: column.name,
        detail: column.type,
        choose: () => this.#actions.insert(this.#catalog.sqlName(column.name)),
      })),
    ];
  }

  /**
   * @template T
   * @param {string} key
   * @param {() => Promise<T>} ask
   */
  #load(key, ask) {
    const loaded = this.#loaded;
    if (!loaded.has(key)) {
      loaded.set(key, null);
      void ask()
        .catch((failure) => failure)
        .then((answer) => {
          loaded.set(key, answer);
          this.#draw();
        });
    }
    return /** @type {T | Error | null} */ (loaded.get(key));
  }

  /** @param {Item} item */
  #row(item) {
    const twisty = element("span", { className: "twisty", ariaHidden: "true" });
    const row = element(
      "div",
      {
        className: item.kind,
        role: "treeitem",
        title: item.detail ? `${item.label}  ${item.detail}` : item.label,
        ariaLabel: item.label,
        ariaLevel: String(item.level),
        ariaExpanded: item.open === undefined ? null : String(item.open),
        ariaSelected: String(item.key === this.#selected),
        tabIndex: item.key === this.#active ? 0 : -1,
      },
      twisty,
      span("label", item.label),
      item.detail && span("detail", item.detail),
    );
    row.onclick = ({ target }) => {
      this.#focus(item);
      if (item.choose && (target !== twisty || item.open === undefined)) item.choose();
      else this.#toggle(item);
    };
    return row;
  }

  /** @param {Item} item */
  #toggle({ key, open }) {
    if (open === undefined) return;
    if (this.#loaded.get(key) instanceof Error) this.#loaded.delete(key);
    this.#opened.set(key, !open);
    this.#draw();
  }

  /** @param {Item | undefined} item */
  #focus(item) {
    if (!item) return;
    this.#active = item.key;
    this.#list.querySelector('[tabindex="0"]')?.setAttribute("tabindex", "-1");
    const row = /** @type {HTMLElement} */ (this.#list.children[this.#items.indexOf(item)]);
    row.tabIndex = 0;
    row.focus();
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const items = this.#items;
    const at = items.findIndex(({ key }) => key === this.#active);
    const item = items[at];
    const choose = () => (item.choose ? item.choose() : this.#toggle(item));
    const action = {
      ArrowDown: () => this.#focus(items[at + 1]),
      ArrowUp: () => (at === 0 ? this.focusSearch() : this.#focus(items[at - 1])),
      Home: () => this.#focus(items[0]),
      End: () => this.#focus(items.at(-1)),
      ArrowRight: () => (item.open === false ? this.#toggle(item) : item.open && this.#focus(items[at + 1])),
      ArrowLeft: () =>
        item.open ? this.#toggle(item) : this.#focus(items.slice(0, at).findLast(({ level }) => level < item.level)),
      Enter: choose,
      " ": choose,
    }[event.key];
    if (action && item && !event.altKey) {
      event.preventDefault();
      action();
    }
  }
}

/**
 * @param {string} parent
 * @param {number} level
 * @param {Error | null} failure
 * @returns {Item}
 */
function waiting(parent, level, failure) {
  return { key: `${parent} waiting`, level, kind: failure ? "failed" : "muted", label: failure?.message ?? "Loading…" };
}
