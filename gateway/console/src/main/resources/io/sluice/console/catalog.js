// The user's schemas, tables and columns. Each is asked for once, when something needs it.
import { get } from "./api.js";

/** @typedef {{user: string, signedIn: boolean, schemas: string[], schema: string | null, postgresPort: number | null}} Visit */
/** @typedef {{reserved: string[], functions: {schema: string, name: string, forms: string[]}[]}} Words */
/** @typedef {{name: string, view: boolean}} Entry */
/** @typedef {{name: string, type: string, hidden: boolean, remarks: string}} Column */
/** @typedef {{remarks: string, storedName: string | null, columns: Column[]}} Table */

const BUILT_IN = ["information_schema", "system"];
const PLAIN_NAME = /^[\p{L}_][\p{L}\d_]*$/u;

export class Catalog extends EventTarget {
  /** @type {Map<string, Promise<Entry[]>>} */
  #tables = new Map();
  /** @type {Map<string, Promise<Table>>} */
  #details = new Map();
  /** @type {Map<string, Column[]>} */
  #knownColumns = new Map();
  #reserved;

  /**
   * @param {string[]} schemas
   * @param {Words} words
   */
  constructor(schemas, words) {
    super();
    this.schemas = schemas.toSorted((a, b) => Number(BUILT_IN.includes(a)) - Number(BUILT_IN.includes(b)));
    this.words = words;
    this.#reserved = new Set(words.reserved);
    this.#reserved.delete("SYSTEM");
  }

  /**
   * @param {string} schema
   * @returns {Promise<Entry[]>}
   */
  tables(schema) {
    return remembered(this.#tables, schema, () => get("tables", { schema }));
  }

  /**
   * @param {string} schema
   * @param {string} name
   */
  table(schema, name) {
    const key = this.sqlName(schema, name);
    return remembered(this.#details, key, async () => {
      /** @type {Table} */
      const table = await get("table", { schema, name });
      this.#knownColumns.set(key, table.columns);
      return table;
    });
  }

  /**
   * Asks nothing of the gateway, which would have to sample every topic.
   *
   * @param {string} schema
   * @param {string} name
   */
  knownColumns(schema, name) {
    return this.#knownColumns.get(this.sqlName(schema, name)) ?? [];
  }

  forget() {
    this.#tables.clear();
    this.#details.clear();
    this.#knownColumns.clear();
    this.dispatchEvent(new Event("change"));
  }

  /**
   * The name as SQL must spell it. Whatever it holds, it stays a name.
   *
   * @param {string[]} parts
   */
  sqlName(...parts) {
    const isPlain = (/** @type {string} */ part, /** @type {number} */ index) =>
      PLAIN_NAME.test(part) && (index > 0 || !this.#reserved.has(part.toUpperCase()));
    return parts.map((part, index) => (isPlain(part, index) ? part : `"${part.replaceAll('"', '""')}"`)).join(".");
  }
}

/**
 * A failure is not kept, since a source can come back.
 *
 * @template T
 * @param {Map<string, Promise<T>>} answers
 * @param {string} key
 * @param {() => Promise<T>} ask
 */
function remembered(answers, key, ask) {
  let answer = answers.get(key);
  if (!answer) {
    answer = ask();
    answers.set(key, answer);
    answer.catch(() => answers.delete(key));
  }
  return answer;
}
