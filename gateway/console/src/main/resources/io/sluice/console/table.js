// The view of one table: its newest rows, its columns, and its partitions or regions.
import { collect } from "./api.js";
import { alertOf, box, button, element, fill, plainTable, span } from "./dom.js";
import { Grid } from "./grid.js";
import { Result } from "./result.js";

/** @import { Catalog, Table } from "./catalog.js" */

const SHOWN_ROWS = 100;

const LAYOUTS = [
  {
    label: "Partitions",
    store: /Kafka topic/,
    sql: `SELECT "partition", start_offset, end_offset, held_back, leader, replicas, in_sync_replicas
      FROM system.partitions WHERE schema_name = ? AND topic = ? ORDER BY 1`,
  },
  {
    label: "Regions",
    store: /^HBase table/,
    sql: `SELECT start_key, end_key, server_name, store_file_mb, memstore_mb, read_requests, write_requests, region_name
      FROM system.regions WHERE schema_name = ? AND table_name = ? ORDER BY start_key NULLS FIRST`,
  },
];

export class TableView {
  #heading = box("bar heading");
  #columns = element("div", { className: "scrolling", tabIndex: 0 });
  #layouts = LAYOUTS.map((layout) => ({ ...layout, panel: box("layout"), grid: new Grid() }));
  #result = new Result(
    { Columns: this.#columns, ...Object.fromEntries(this.#layouts.map(({ label, panel }) => [label, panel])) },
    (label) => this.#onTab(label),
  );
  root = box("view", this.#heading, this.#result.root);
  /** @type {string[]} The schema and the store's name of the table on show. */
  #stored = [];
  #leaving = new AbortController();
  #catalog;
  #edit;

  /**
   * @param {Catalog} catalog
   * @param {(sql: string) => void} edit puts a statement into the editor and runs it
   */
  constructor(catalog, edit) {
    this.#catalog = catalog;
    this.#edit = edit;
  }

  /**
   * @param {string} schema
   * @param {string} name
   */
  async enter(schema, name) {
    this.stop();
    const { signal } = (this.#leaving = new AbortController());
    const title = element("h1", {}, span("muted", `${schema}.`), name);
    fill(this.#heading, title);
    this.#result.extraTabs = [];
    this.#result.clear(box("hint", "Loading…"));
    try {
      const [table, entries] = await Promise.all([this.#catalog.table(schema, name), this.#catalog.tables(schema)]);
      if (signal.aborted) return;
      const isView = entries.some((entry) => entry.name === name && entry.view);
      const { sql, caption, tail } = preview(this.#catalog.sqlName(schema, name), table, isView);
      fill(
        this.#heading,
        title,
        span("muted grow", [table.remarks, caption].filter(Boolean).join(" · ")),
        button("Refresh", () => this.enter(schema, name)),
        tail && button("Live tail", () => this.#edit(tail)),
        button("Open in editor", () => this.#edit(sql), { className: "primary" }),
      );
      const columns = table.columns.map((column) => [
        element("code", {}, column.name),
        element("code", {}, column.type),
        [column.remarks, column.hidden && "Not part of *"].filter(Boolean).join(". "),
      ]);
      fill(this.#columns, plainTable(["Column", "Type", "Remarks"], columns));
      this.#stored = [schema, table.storedName ?? ""];
      this.#result.extraTabs = [
        "Columns",
        ...LAYOUTS.filter(({ store }) => store.test(table.remarks)).map(({ label }) => label),
      ];
      await this.#result.run({ sql });
    } catch (failure) {
      if (!signal.aborted) this.#result.clear(alertOf(failure));
    }
  }

  stop() {
    this.#leaving.abort();
    this.#result.stop();
  }

  /** @param {string} shown */
  async #onTab(shown) {
    const layout = this.#layouts.find(({ label }) => label === shown);
    if (!layout) return;
    const stored = this.#stored;
    fill(layout.panel, box("hint", "Loading…"));
    try {
      const { columns, rows } = await collect({ sql: layout.sql, parameters: stored });
      if (stored !== this.#stored) return;
      fill(layout.panel, layout.grid.root);
      await layout.grid.show(columns, rows);
    } catch (failure) {
      if (stored === this.#stored) fill(layout.panel, alertOf(failure));
    }
  }
}

/**
 * Only a topic can find its newest rows without reading all of them.
 *
 * @param {string} name as SQL spells it
 * @param {Table} table
 * @param {boolean} isView
 */
function preview(name, { columns, remarks }, isView) {
  const has = (/** @type {string} */ wanted) => columns.some((column) => column.name === wanted);
  // With _error, a record that cannot be read is a row that says why.
  const list = columns.some((column) => column.name === "_error" && column.hidden) ? "*, _error" : "*";
  if (isView || !has("_timestamp") || !has("_offset")) {
    return { sql: `SELECT ${list} FROM ${name} LIMIT ${SHOWN_ROWS}`, caption: `The first ${SHOWN_ROWS} rows` };
  }
  return {
    sql: `SELECT ${list} FROM ${name} ORDER BY _timestamp DESC, _offset DESC LIMIT ${SHOWN_ROWS}`,
    caption: `The newest ${SHOWN_ROWS} rows`,
    tail: remarks.startsWith("The newest record") ? undefined : `SELECT STREAM ${list} FROM ${name}`,
  };
}
