// Runs a statement and shows what comes of it: rows, a chart or a plan, with its progress and its end.
import { Chart } from "./chart.js";
import { alertOf, box, button, element, fill, span } from "./dom.js";
import { download } from "./download.js";
import { counted, duration, size, whole } from "./format.js";
import { Grid } from "./grid.js";
import { drawPlan } from "./plan.js";
import { Run, TAIL_ROWS } from "./run.js";
import { Tabs } from "./tabs.js";

/** @import { Statement } from "./api.js" */

const EXPLAINS = /^EXPLAIN\s+(?!\s|LOGICAL\b|SQL\b|JAVA\b)/i;
const WRITTEN = {
  insert: "inserted",
  upsert: "upserted",
  update: "updated",
  delete: "deleted",
  create_table_as: "written",
};

export class Result {
  #grid = new Grid(() => this.#run?.isLive && this.#pause(true));
  #chart = new Chart();
  #plan = element("div", { className: "scrolling", tabIndex: 0 });
  #tabs;
  #status = element("span", { className: "status grow", role: "status" });
  #notices = box("notices");
  #progress = element("progress", { ariaLabel: "Running" });
  #pauseButton = button("Pause", () => this.#pause(!this.#paused));
  #cancel = button("Cancel", () => this.stop(), { className: "danger", title: "Esc" });
  #downloads = /** @type {const} */ (["csv", "json"]).map((format) =>
    button(format.toUpperCase(), () => this.#download(format), {
      ariaLabel: `Download ${format.toUpperCase()}`,
      title: "Run the query again, and save all of its rows",
      className: "download",
    }),
  );
  /** @type {Run | null} */
  #run = null;
  /** @type {AbortController | null} */
  #saving = null;
  #paused = false;
  #drawn = "";
  #nextDraw = 0;

  /**
   * @param {Record<string, HTMLElement>} panels further tabs, which the caller offers and fills
   * @param {(label: string) => void} onTab
   */
  constructor(panels = {}, onTab = () => {}) {
    const all = { Plan: this.#plan, Rows: this.#grid.root, Chart: this.#chart.root, ...panels };
    this.#tabs = new Tabs(all, (label) => (onTab(label), this.#update(), this.#draw()));
    /** @type {string[]} */
    this.extraTabs = [];
    const bar = box("bar", this.#tabs.list, this.#status, this.#pauseButton, this.#cancel, ...this.#downloads);
    this.root = element(
      "section",
      { className: "result", ariaLabel: "Result" },
      bar,
      this.#progress,
      this.#notices,
      ...Object.values(all),
    );
    this.clear();
  }

  get isRunning() {
    return this.#run?.state === "running";
  }

  /** Whether it could be a write, whose outcome must not be replaced by another result. */
  get isUndecided() {
    return this.isRunning && !this.#run?.kind;
  }

  /** @param {HTMLElement[]} notices */
  clear(...notices) {
    this.stop();
    this.#run = null;
    this.#tabs.offer();
    fill(this.#notices, ...notices);
    this.#update();
  }

  stop() {
    this.#run?.stop();
    this.#saving?.abort();
  }

  /**
   * @param {Statement} statement
   * @param {(message: string) => string} place can reword an error
   */
  async run(statement, place = (message) => message) {
    const wasOn = this.#tabs.current;
    this.clear();
    const run = new Run(statement);
    this.#run = run;
    this.#paused = false;
    this.#drawn = "";
    this.#nextDraw = 0;
    const isPlan = EXPLAINS.test(statement.sql);
    let isOffered = false;
    const refresh = () => {
      if (run !== this.#run) return;
      if (!isOffered && run.columns.length > 0 && (run.rows.length > 0 || run.isLive || run.end)) {
        isOffered = true;
        this.#tabs.current = isPlan ? "Plan" : wasOn === "Chart" ? wasOn : "Rows";
        this.#tabs.offer(...(isPlan ? ["Plan", "Rows"] : ["Rows", "Chart"]), ...this.extraTabs);
      }
      this.#update();
      if (run.state !== "running" || performance.now() >= this.#nextDraw) void this.#draw();
    };
    refresh();
    await run.follow(refresh);
    refresh();
    if (run === this.#run) {
      if (!isOffered) this.#tabs.offer(...this.extraTabs);
      fill(this.#notices, ...noticesOf(run, place));
    }
    return run;
  }

  #update() {
    const run = this.#run;
    this.#progress.classList.toggle("idle", !this.isRunning && !this.#saving);
    this.#cancel.hidden = !this.isRunning && !this.#saving;
    this.#cancel.textContent = run?.isLive ? "Stop" : "Cancel";
    this.#pauseButton.hidden = !run?.isLive || !(this.isRunning || this.#paused);
    this.#pauseButton.textContent = this.#paused ? "Resume" : "Pause";
    // The caller's tabs show something else than this result.
    const isElsewhere = this.extraTabs.includes(this.#tabs.current);
    this.#downloads.forEach((save) => (save.hidden = run?.kind !== "query" || !this.#cancel.hidden || isElsewhere));
    // A screen reader waits for the end.
    this.#status.ariaBusy = String(this.isRunning);
    fill(this.#status, ...(run && !isElsewhere ? [summary(run), span("muted", ` · ${cost(run)}`)] : []));
  }

  /** @param {boolean} paused */
  #pause(paused) {
    this.#paused = paused;
    this.#update();
    void this.#draw();
  }

  async #draw() {
    const run = this.#run;
    const tab = this.#tabs.current;
    const wanted = `${tab} ${run?.received}`;
    if (!run || run.columns.length === 0 || !this.root.checkVisibility()) return;
    if (wanted === this.#drawn || (this.#paused && this.#drawn.startsWith(tab))) return;
    this.#drawn = wanted;
    const started = performance.now();
    const { columns, rows, received } = run;
    if (tab === "Plan") fill(this.#plan, drawPlan(rows.map(([line]) => line ?? "")));
    if (tab === "Chart") await this.#chart.show(columns, rows);
    if (tab === "Rows" && run.isLive) await this.#grid.show(columns, rows.toReversed(), (index) => received - index);
    if (tab === "Rows" && !run.isLive) await this.#grid.show(columns, [...rows]);
    // Drawing takes longer as the rows grow, and must leave most of the time to reading them.
    this.#nextDraw = performance.now() + Math.max(100, 5 * (performance.now() - started));
  }

  /** For when it comes into view again. */
  redraw() {
    void this.#draw();
  }

  /** @param {"csv" | "json"} format */
  async #download(format) {
    const run = this.#run;
    if (!run) return;
    const saving = new AbortController();
    this.#saving = saving;
    this.#update();
    this.#cancel.focus();
    try {
      await download(run.statement, format, saving.signal, (bytes) =>
        fill(this.#status, `Downloading: ${size(bytes)}`),
      );
    } catch (failure) {
      if (!saving.signal.aborted) this.#notices.append(alertOf(failure));
    }
    this.#saving = null;
    this.#update();
  }
}

/** @param {Run} run */
function summary({ state, kind, rows, received, end, isLive, columns, statement }) {
  if (isLive) {
    const kept = received > TAIL_ROWS ? `, the latest ${whole(TAIL_ROWS)} kept` : "";
    return `${state === "running" ? "Live" : "Ended"}: ${counted(received, "row")}${kept}`;
  }
  if (end && columns.length === 0) {
    const verb = /** @type {Record<string, string>} */ (WRITTEN)[kind];
    return verb ? `${counted(end.count, "row")} ${verb}` : "Done";
  }
  if (end && EXPLAINS.test(statement.sql)) return "Plan";
  const soFar = counted(rows.length, "row");
  const after = rows.length > 0 ? ` after ${soFar}` : "";
  return {
    running: `Running: ${soFar}`,
    finished: soFar,
    cut: `First ${soFar}`,
    cancelled: `Cancelled${after}`,
    failed: `Failed${after}`,
  }[state];
}

/** @param {Run} run */
function cost({ elapsed, progress: { rowsRead, bytesRead } }) {
  return (
    duration(elapsed) +
    (rowsRead > 0 ? ` · read ${counted(rowsRead, "row")}` : "") +
    (bytesRead > 0 ? `, ${size(bytesRead)}` : "")
  );
}

/**
 * @param {Run} run
 * @param {(message: string) => string} place
 */
function noticesOf({ state, rows, end, failure, isLive }, place) {
  const notices = (end?.warnings ?? []).map((warning) => box("notice warning", warning));
  if (failure) {
    const error = alertOf(place(failure.message));
    const codes = [failure.sqlState && `SQLSTATE ${failure.sqlState}`, failure.queryId && `query ${failure.queryId}`];
    error.append(box("muted", codes.filter(Boolean).join(" · ")));
    notices.push(error);
  }
  if (state !== "finished" && rows.length > 0 && !isLive) {
    const rest = state === "cut" ? "A download has all of them." : "The query did not reach its end.";
    notices.push(
      box("notice warning", `This is only a part of the result: its first ${counted(rows.length, "row")}. ${rest}`),
    );
  }
  return notices;
}
