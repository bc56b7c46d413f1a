// One statement under way, and what it has given so far.
import { Failure, events, kill } from "./api.js";

/** @import { Column, End, Progress, Row, Statement } from "./api.js" */

export const MOST_ROWS = 100_000;
export const TAIL_ROWS = 1000;

/** About what a tab can hold beside the grid. */
const MOST_CHARACTERS = 200_000_000;

const PATIENCE_MILLISECONDS = 2000;

export class Run {
  /** @type {Column[]} */
  columns = [];
  /** @type {Row[]} Of a stream, only the latest. */
  rows = [];
  received = 0;
  kind = "";
  /** @type {Progress} */
  progress = { rowsRead: 0, bytesRead: 0 };
  /** @type {End | null} */
  end = null;
  /** @type {Failure | null} */
  failure = null;
  /** @type {"running" | "finished" | "cut" | "cancelled" | "failed"} */
  state = "running";
  /** It can finish all the same. */
  wasStopped = false;
  #started = performance.now();
  #ended = 0;
  #abort = new AbortController();
  #queryId = "";
  #characters = 0;

  /** @param {Statement} statement */
  constructor(statement) {
    this.statement = statement;
  }

  get isLive() {
    return this.kind === "stream";
  }

  get elapsed() {
    return (this.#ended || performance.now()) - this.#started;
  }

  /**
   * Returns when the statement has ended, in whichever way.
   *
   * @param {() => void} onChange
   */
  async follow(onChange) {
    // With the limit the gateway can sort for the top rows alone, but it would end a stream.
    const limit = /\bSTREAM\b/i.test(this.statement.sql) ? undefined : MOST_ROWS;
    try {
      for await (const { begin, progress, rows, end, characters } of events(
        { ...this.statement, limit },
        this.#abort.signal,
      )) {
        if (begin) Object.assign(this, { columns: begin.columns, kind: begin.kind });
        if (progress) this.progress = progress;
        if (end) Object.assign(this, { end, progress: end, kind: end.kind, state: end.more ? "cut" : "finished" });
        if (rows && !this.#add(rows, characters)) {
          this.state = "cut";
          break;
        }
        const wasUnknown = !this.#queryId;
        this.#queryId = (begin ?? progress)?.queryId ?? this.#queryId;
        if (this.wasStopped && (wasUnknown || begin)) this.stop();
        onChange();
      }
    } catch (failure) {
      this.state = this.#abort.signal.aborted ? "cancelled" : "failed";
      if (this.state === "failed")
        this.failure = failure instanceof Failure ? failure : new Failure({ message: String(failure) });
    }
    this.#ended = performance.now();
  }

  /** A statement that could be a write is killed and not dropped, so that its outcome still arrives. */
  stop() {
    if (this.state !== "running") return;
    this.wasStopped = true;
    if (this.kind) this.#abort.abort();
    else if (this.#queryId) kill(this.#queryId).catch(() => setTimeout(() => this.#giveUp(), PATIENCE_MILLISECONDS));
  }

  /** The gateway stops a statement whose client has left. */
  #giveUp() {
    if (this.state !== "running") return;
    this.failure = new Failure({ message: "The statement was dropped. A write may or may not have taken effect." });
    this.#abort.abort();
  }

  /**
   * Says whether there was room.
   *
   * @param {Row[]} rows
   * @param {number} characters
   */
  #add(rows, characters) {
    this.received += rows.length;
    if (this.isLive) {
      this.rows = [...this.rows, ...rows].slice(-TAIL_ROWS);
      return true;
    }
    for (const row of rows.slice(0, MOST_ROWS - this.rows.length)) this.rows.push(row);
    this.#characters += characters;
    return this.received <= MOST_ROWS && this.#characters <= MOST_CHARACTERS;
  }
}
