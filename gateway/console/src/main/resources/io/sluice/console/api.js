// The gateway's HTTP API, as docs/api.md describes it.

/** @typedef {{name: string, type: string}} Column */
/** @typedef {(string | null)[]} Row */
/** @typedef {{schema?: string | null, settings?: Record<string, string>}} State */
/** @typedef {State & {sql: string, parameters?: string[], limit?: number}} Statement */
/** @typedef {{rowsRead: number, bytesRead: number}} Progress */
/** @typedef {Progress & State & {kind: string, count: number, more: boolean, warnings: string[]}} End */
/**
 * @typedef {object} Event
 * @property {{queryId: string, kind: string, columns: Column[]}} [begin]
 * @property {Progress & {queryId: string}} [progress]
 * @property {Row[]} [rows]
 * @property {End} [end]
 */

export class Failure extends Error {
  /** @param {{message: string, sqlState?: string, queryId?: string}} error */
  constructor(error) {
    super(error.message);
    this.sqlState = error.sqlState;
    this.queryId = error.queryId;
  }
}

/** The window gets this event when the gateway asks for a login. */
export const SIGNED_OUT = "signed-out";

const BROKEN = "The connection to the gateway broke. A write may or may not have taken effect.";

/**
 * @param {string} path
 * @param {Record<string, string | number | null | undefined>} options
 * @param {RequestInit} init
 */
async function send(path, options, init = {}) {
  const given = Object.entries(options).filter(([, value]) => value != null);
  const search = new URLSearchParams(given.map(([name, value]) => [name, String(value)]));
  const response = await fetch(`api/${path}?${search}`, init).catch((cause) => {
    throw init.signal?.aborted ? cause : new Failure({ message: init.body ? BROKEN : "The gateway does not answer." });
  });
  if (response.ok) return response;
  if (response.status === 401) dispatchEvent(new CustomEvent(SIGNED_OUT));
  const text = await response.text();
  const isOurs = response.headers.get("Content-Type")?.startsWith("application/json");
  throw new Failure(
    (isOurs && JSON.parse(text).error) || { message: `HTTP ${response.status}: ${text.slice(0, 300)}` },
  );
}

/**
 * @param {string} path
 * @param {Record<string, string>} options
 */
export async function get(path, options = {}) {
  return (await send(path, options)).json();
}

/**
 * @param {string} path
 * @param {object} body
 * @param {Record<string, string | number | null | undefined>} options
 * @param {AbortSignal} [signal]
 */
export function post(path, body, options = {}, signal) {
  const headers = { "Content-Type": "application/json" };
  return send(path, options, { method: "POST", headers, body: JSON.stringify(body), signal });
}

/**
 * @param {Statement} statement
 * @param {string} format
 * @param {AbortSignal} [signal]
 */
export function query({ sql, parameters, settings, schema, limit }, format, signal) {
  return post("query", { sql, parameters, settings }, { format, schema, limit }, signal);
}

/**
 * The last event has `end`. Anything else that stops the result is thrown.
 *
 * @param {Statement} statement
 * @param {AbortSignal} [signal]
 * @returns {AsyncGenerator<Event & {characters: number}>}
 */
export async function* events(statement, signal) {
  const body = /** @type {ReadableStream} */ ((await query(statement, "events", signal)).body);
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let begun = "";
  try {
    for (;;) {
      const { value } = await reader.read().catch(() => ({ value: undefined }));
      signal?.throwIfAborted();
      if (value === undefined) throw new Failure({ message: BROKEN });
      const lines = value.split("\n");
      lines[0] = begun + lines[0];
      begun = lines.pop() ?? "";
      for (const line of lines) {
        const event = JSON.parse(line);
        if (event.error) throw new Failure(event.error);
        yield { ...event, characters: line.length };
        if (event.end) return;
      }
    }
  } finally {
    reader.cancel().catch(() => {});
  }
}

/**
 * All of a small result.
 *
 * @param {Statement} statement
 * @param {AbortSignal} [signal]
 */
export async function collect(statement, signal) {
  /** @type {{columns: Column[], rows: Row[], warnings: string[]}} */
  const result = { columns: [], rows: [], warnings: [] };
  for await (const { begin, rows, end } of events(statement, signal)) {
    if (begin) result.columns = begin.columns;
    if (rows) result.rows.push(...rows);
    if (end) result.warnings = end.warnings;
  }
  return result;
}

/** @param {string} queryId */
export function kill(queryId) {
  return collect({ sql: `KILL QUERY '${queryId.replaceAll("'", "''")}'` });
}
