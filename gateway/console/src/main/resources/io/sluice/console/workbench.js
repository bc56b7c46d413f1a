// The view with the editor above and the result below.
import { namesOf } from "./completion.js";
import { box, button, element, fill, labelled, span } from "./dom.js";
import { Editor } from "./editor.js";
import { showHistory } from "./history.js";
import { Result } from "./result.js";

/** @import { Catalog } from "./catalog.js" */
/** @import { Notebook } from "./notebook.js" */

const COMMAND = navigator.platform.startsWith("Mac") ? "⌘" : "Ctrl";

export class Workbench {
  /** @type {import("./api.js").State} The gateway keeps nothing between statements, so each brings what USE and SET did. */
  #state;
  #schema;
  #settings = box("settings grow");
  #result = new Result();
  #catalog;
  #notebook;

  /**
   * @param {Catalog} catalog
   * @param {Notebook} notebook
   * @param {string | null} schema
   */
  constructor(catalog, notebook, schema) {
    this.#catalog = catalog;
    this.#notebook = notebook;
    this.#state = { schema, settings: {} };
    this.#schema = element("select", {}, ...catalog.schemas.map((name) => new Option(name, name)));
    this.#schema.onchange = () => this.#adopt({ ...this.#state, schema: this.#schema.value });
    this.#adopt(this.#state);
    this.editor = new Editor(
      notebook.draft,
      namesOf(catalog, () => this.#state.schema),
      { run: () => this.run(), explain: () => this.run("EXPLAIN ANALYZE"), change: (text) => (notebook.draft = text) },
    );
    const bar = box(
      "bar",
      button("Run", () => this.run(), {
        className: "primary",
        title: `The selection, or the statement at the cursor (${COMMAND}+Enter)`,
      }),
      button("Explain", () => this.run("EXPLAIN"), { title: "Draw the plan, and run nothing" }),
      button("Analyze", () => this.run("EXPLAIN ANALYZE"), {
        title: `Run it, and draw the plan with rows and times (${COMMAND}+Shift+Enter)`,
      }),
      button("History", () => this.showHistory(), { title: "Alt+H" }),
      this.#settings,
      labelled("Schema", this.#schema),
    );
    this.root = box("view workbench", bar, box("editor", this.editor.root), this.#result.root);
    this.#result.clear(
      box("hint", `${COMMAND}+Enter runs the selection, or the statement at the cursor. Tab takes a suggestion.`),
    );
  }

  enter() {
    this.editor.focus();
    this.#result.redraw();
  }

  stop() {
    this.#result.stop();
  }

  showHistory() {
    showHistory(this.#notebook, (sql) => this.editor.append(sql));
  }

  /** Runs the chosen statements in order, up to the first that does not finish. */
  async run(prefix = "") {
    if (this.#result.isUndecided) return;
    this.editor.tidy();
    for (const statement of this.editor.chosen()) {
      this.#notebook.remember(statement.sql);
      const bare = statement.sql.replace(/^EXPLAIN(\s+ANALYZE)?\b/i, (words) => words.replace(/\S/g, " "));
      const run = await this.#result.run(
        { ...this.#state, sql: prefix ? `${prefix}\n${bare}` : statement.sql },
        (message) => this.editor.markError(statement, message, prefix ? 1 : 0),
      );
      if (run.end) this.#adopt({ schema: run.end.schema, settings: run.end.settings });
      if (/^(create|drop)/.test(run.kind)) this.#catalog.forget();
      if (run.failure || run.wasStopped) return;
    }
  }

  /** @param {import("./api.js").State} state */
  #adopt(state) {
    this.#state = state;
    this.#schema.value = state.schema ?? "";
    fill(
      this.#settings,
      ...Object.entries(state.settings ?? {}).map(([name, value]) => span("chip", `${name} = ${value}`)),
    );
  }
}
