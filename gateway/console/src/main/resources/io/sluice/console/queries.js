// The view of the running and the recent queries.
import { collect, kill } from "./api.js";
import { alertOf, box, button, element, fill, plainTable, span } from "./dom.js";
import { duration, shortened, size, whole } from "./format.js";

const SHOWN = 200;
const LISTING = `SELECT id, state, user_name, started, elapsed_ms, rows_read, bytes_read, rows_returned, sql, error
FROM system.queries WHERE sql <> ? ORDER BY state IN ('running', 'queued') DESC, started DESC LIMIT ${SHOWN}`;

/** Each look is a statement, which the audit log records and which pushes an older one off the list. So looks get rarer. */
const FIRST_PAUSE_MILLISECONDS = 1000;
const LONGEST_PAUSE_MILLISECONDS = 60_000;

export class Queries {
  #notices = box("notices");
  #list = element("div", { className: "scrolling queries" });
  #time = span("muted grow", "");
  #heading = box(
    "bar heading",
    element("h1", { tabIndex: -1 }, "Queries"),
    this.#time,
    button("Refresh", () => this.enter()),
  );
  root = box("view", this.#heading, this.#notices, this.#list);
  #leaving = new AbortController();
  #edit;

  /** @param {(sql: string) => void} edit */
  constructor(edit) {
    this.#edit = edit;
  }

  async enter() {
    this.stop();
    const { signal } = (this.#leaving = new AbortController());
    for (
      let pause = FIRST_PAUSE_MILLISECONDS;
      !signal.aborted;
      pause = Math.min(LONGEST_PAUSE_MILLISECONDS, pause * 1.3)
    ) {
      if (!document.hidden) await this.#look(signal);
      await new Promise((resolve) => setTimeout(resolve, pause));
    }
  }

  stop() {
    this.#leaving.abort();
  }

  /** @param {AbortSignal} signal */
  async #look(signal) {
    try {
      const { rows, warnings } = await collect({ sql: LISTING, parameters: [LISTING] }, signal);
      const focused = this.#list.contains(document.activeElement) ? document.activeElement?.ariaLabel : null;
      const headings = ["State", "Statement", "By whom, when (UTC)", "Time", "Read", "Returned", ""];
      fill(
        this.#list,
        rows.length > 0
          ? plainTable(
              headings,
              rows.map((row) => this.#cells(row)),
            )
          : box("hint", "No query has run yet."),
      );
      [...this.#list.querySelectorAll("button")].find(({ ariaLabel }) => ariaLabel === focused)?.focus();
      fill(this.#notices, ...warnings.map((warning) => box("notice warning", warning)));
      fill(
        this.#time,
        `${rows.length === SHOWN ? `The latest ${SHOWN}, as` : "As"} of ${new Date().toLocaleTimeString()}`,
      );
    } catch (failure) {
      if (!signal.aborted) fill(this.#notices, alertOf(failure));
    }
  }

  /** @param {import("./api.js").Row} row */
  #cells(row) {
    const [id, state, user, started, elapsed, rowsRead, bytesRead, returned, sql, error] = row.map(
      (cell) => cell ?? "",
    );
    const end = () =>
      kill(id).then(
        () => this.enter(),
        (failure) => fill(this.#notices, alertOf(failure)),
      );
    return [
      span(`state ${state}`, state),
      box(
        "statement",
        button(shortened(sql, 240), () => this.#edit(sql), {
          className: "link",
          title: "Open in the editor",
          ariaLabel: `Open query ${id}`,
        }),
        box("muted", id, error && span(state === "failed" ? "failed" : "", `  ${error}`)),
      ),
      box("", user, box("muted", started.slice(0, 19))),
      duration(Number(elapsed)),
      box("", whole(Number(rowsRead)), box("muted", size(Number(bytesRead)))),
      whole(Number(returned)),
      (state === "running" || state === "queued") &&
        button("Kill", end, { className: "danger", ariaLabel: `Kill query ${id}` }),
    ];
  }
}
