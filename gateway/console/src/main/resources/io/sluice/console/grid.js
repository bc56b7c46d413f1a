// A result's rows, of which only those in view are drawn.
import { box, element, span } from "./dom.js";
import { shortened, whole } from "./format.js";
import { Inspector } from "./inspector.js";
import { isNested, isNumber } from "./types.js";
import { FormatModule, FrozenColumnsModule, InteractionModule, ResizeColumnsModule, Tabulator } from "tabulator-tables";

/** @import { CellComponent, ColumnDefinition } from "tabulator-tables" */
/** @import { Column, Row } from "./api.js" */

Tabulator.registerModule([FormatModule, FrozenColumnsModule, InteractionModule, ResizeColumnsModule]);

const ROW_HEIGHT = 26;
const CHARACTER_WIDTH = 7.9;
const CHARACTERS_IN_CELL = 300;

export class Grid {
  #holder = box("grid");
  #inspector = new Inspector(() => this.#scroller?.focus());
  root = box("rows", this.#holder, this.#inspector.root);
  /** @type {Tabulator | null} */
  #table = null;
  #built = Promise.resolve();
  /** @type {Column[]} */
  #columns = [];
  /** @type {Row[]} */
  #rows = [];
  #active = { row: 0, column: 0 };
  /** @type {HTMLElement | null} */
  #marked = null;
  #onLook;

  /** @param {() => void} onLook called when the user turns to a cell */
  constructor(onLook = () => {}) {
    this.#onLook = onLook;
    this.#holder.onkeydown = (event) => this.#onKey(event);
  }

  get #scroller() {
    return /** @type {HTMLElement | null} */ (this.#holder.querySelector(".tabulator-tableholder"));
  }

  /**
   * Keeps the place in the rows if the columns are the same array as before. The grid must be on show.
   *
   * @param {Column[]} columns
   * @param {Row[]} rows
   * @param {(index: number) => number} numberOf
   */
  async show(columns, rows, numberOf = (index) => index + 1) {
    const isNew = columns !== this.#columns || (this.#rows.length === 0 && rows.length > 0);
    this.#columns = columns;
    this.#rows = rows;
    const data = rows.map((cells, index) => ({ id: index, number: numberOf(index), cells }));
    if (isNew) this.#build(data);
    const table = this.#table;
    await this.#built;
    if (!isNew && table === this.#table) await table?.replaceData(data);
  }

  /** @param {object[]} data */
  #build(data) {
    const old = this.#table;
    void this.#built.then(() => old?.destroy());
    this.#inspector.root.hidden = true;
    this.#active = { row: 0, column: 0 };
    const place = element("div");
    this.#holder.replaceChildren(place);
    const table = new Tabulator(place, {
      data,
      height: "100%",
      rowHeight: ROW_HEIGHT,
      renderHorizontal: this.#columns.length > 60 ? "virtual" : "basic",
      columns: [
        {
          title: "",
          field: "number",
          width: 72,
          frozen: this.#columns.length <= 60,
          resizable: false,
          cssClass: "row-number",
          formatter: (cell) => whole(cell.getValue()),
        },
        ...this.#columns.map((column, index) => this.#define(column, index)),
      ],
    });
    this.#table = table;
    this.#built = new Promise((resolve) => table.on("tableBuilt", resolve));
  }

  /**
   * @param {Column} column
   * @param {number} index
   * @returns {ColumnDefinition}
   */
  #define(column, index) {
    const sample = this.#rows.slice(0, 200).map((row) => row[index]?.length ?? 4);
    const characters = Math.max(column.name.length, Math.min(column.type.length, 14) * 0.8, ...sample);
    const turnTo = (/** @type {CellComponent} */ cell, /** @type {boolean} */ inspect) =>
      this.#turnTo(cell.getData().id, index, inspect);
    return {
      title: "",
      field: `cells.${index}`,
      width: Math.min(420, Math.ceil(characters * CHARACTER_WIDTH) + 22),
      cssClass: isNumber(column) ? "number" : isNested(column) ? "nested" : undefined,
      titleFormatter: () =>
        element("div", { title: `${column.name}  ${column.type}` }, box("name", column.name), box("type", column.type)),
      formatter: (cell) => {
        const value = cell.getData().cells[index];
        return value === null
          ? span("null", "NULL")
          : span("", shortened(value, CHARACTERS_IN_CELL).replace(/\r?\n|\r/g, "↵"));
      },
      cellClick: (_, cell) => turnTo(cell, isNested(column)),
      cellDblClick: (_, cell) => turnTo(cell, true),
    };
  }

  /**
   * @param {number} row
   * @param {number} column
   * @param {boolean} inspect
   */
  async #turnTo(row, column, inspect, byKey = false) {
    if (!this.#table || this.#rows.length === 0) return;
    this.#onLook();
    const within = (/** @type {number} */ index, /** @type {number} */ length) =>
      Math.max(0, Math.min(length - 1, index));
    const active = { row: within(row, this.#rows.length), column: within(column, this.#columns.length) };
    this.#active = active;
    // Text that a double click selected would be copied in place of the current cell.
    if (inspect || byKey) getSelection()?.removeAllRanges();
    if (inspect || !this.#inspector.root.hidden) {
      this.#inspector.show(this.#columns[active.column], this.#rows[active.row][active.column]);
    }
    const line = this.#table.getRow(active.row);
    if (!line.getElement().isConnected) await line.scrollTo("center", true);
    if (active !== this.#active) return;
    // Only now, since drawing a row makes its cells anew.
    const cell = line.getCell(`cells.${active.column}`);
    if (!cell.getElement().isConnected) await cell.getColumn().scrollTo();
    if (active !== this.#active) return;
    this.#marked?.removeAttribute("aria-selected");
    this.#marked?.removeAttribute("id");
    this.#marked = Object.assign(cell.getElement(), { ariaSelected: "true", id: `cell-${Math.random()}` });
    this.#scroller?.setAttribute("aria-activedescendant", this.#marked.id);
    this.#marked.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const { row, column } = this.#active;
    const hasCommand = event.ctrlKey || event.metaKey;
    if (hasCommand && event.key === "c" && getSelection()?.isCollapsed) {
      void navigator.clipboard.writeText(this.#rows[row]?.[column] ?? "");
    } else if (event.key === "Escape" && !this.#inspector.root.hidden) {
      event.preventDefault();
      this.#inspector.root.hidden = true;
    }
    const page = Math.floor(this.#holder.clientHeight / ROW_HEIGHT) - 3;
    const target = {
      ArrowUp: [row - 1, column],
      ArrowDown: [row + 1, column],
      ArrowLeft: [row, column - 1],
      ArrowRight: [row, column + 1],
      PageUp: [row - page, column],
      PageDown: [row + page, column],
      Home: hasCommand ? [0, column] : [row, 0],
      End: hasCommand ? [Infinity, column] : [row, Infinity],
      Enter: [row, column],
    }[event.key];
    if (target && !event.altKey) {
      event.preventDefault();
      void this.#turnTo(target[0], target[1], event.key === "Enter", true);
    }
  }
}
