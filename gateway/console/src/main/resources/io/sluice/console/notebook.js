// What this browser keeps for one user: the editor's text, and the statements that were run.

/** @typedef {{sql: string, at: number}} Past */

const MOST_STATEMENTS = 200;
const LONGEST_STATEMENT = 10_000;

export class Notebook {
  #draftKey;
  #historyKey;

  /** @param {string} user */
  constructor(user) {
    this.#draftKey = `sluice.draft.${user}`;
    this.#historyKey = `sluice.history.${user}`;
  }

  /** A tab that is reloaded gets its own text back, and a new tab the latest of any. */
  get draft() {
    return sessionStorage.getItem(this.#draftKey) ?? localStorage.getItem(this.#draftKey) ?? "";
  }

  set draft(text) {
    keep(sessionStorage, this.#draftKey, text);
    keep(localStorage, this.#draftKey, text);
  }

  /** @returns {Past[]} the newest first */
  get history() {
    return JSON.parse(localStorage.getItem(this.#historyKey) ?? "[]");
  }

  /** @param {string} sql */
  remember(sql) {
    if (sql.length > LONGEST_STATEMENT) return;
    const history = [{ sql, at: Date.now() }, ...this.history.filter((past) => past.sql !== sql)];
    keep(localStorage, this.#historyKey, JSON.stringify(history.slice(0, MOST_STATEMENTS)));
  }

  clearHistory() {
    localStorage.removeItem(this.#historyKey);
  }

  clear() {
    this.clearHistory();
    sessionStorage.removeItem(this.#draftKey);
    localStorage.removeItem(this.#draftKey);
  }
}

/**
 * @param {Storage} storage
 * @param {string} key
 * @param {string} text
 */
function keep(storage, key, text) {
  try {
    storage.setItem(key, text);
  } catch {
    // The browser's storage is full, which must not stop a statement from running.
  }
}
