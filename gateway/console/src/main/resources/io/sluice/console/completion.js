// Completes schemas, tables, columns and functions. Columns are asked for only of the tables that the statement names.
import { syntaxTree } from "@codemirror/language";
import { statementAt } from "./statements.js";

/** @import { Completion, CompletionContext, CompletionResult } from "@codemirror/autocomplete" */
/** @import { Catalog } from "./catalog.js" */

const NAME = String.raw`(?:"(?:[^"]|"")+"|[\p{L}_][\p{L}\d_]*)`;
const TYPED = new RegExp(String.raw`(?:(${NAME})\.)?(?:(${NAME})\.)?([\p{L}_][\p{L}\d_]*)?$`, "u");
const MENTION = new RegExp(
  String.raw`(?<=(?:\b(?:from|join|into|update|describe|table)\s|,)\s*)(?:(${NAME})\.)?(${NAME})(?=(?:\s+(?:as\s+)?(${NAME}))?)`,
  "giu",
);

/** A source that is down must not hold up the other suggestions. */
const PATIENCE_MILLISECONDS = 1500;

/**
 * @param {Catalog} catalog
 * @param {() => string | null | undefined} defaultSchema
 */
export function namesOf(catalog, defaultSchema) {
  const schemaNamed = (/** @type {string | undefined} */ typed) =>
    typed === undefined ? (defaultSchema() ?? undefined) : closest(catalog.schemas, unquoted(typed));

  const tablesIn = async (/** @type {string | undefined} */ schema) =>
    schema === undefined ? [] : (await promptly(catalog.tables(schema), [])).map(({ name }) => name);

  /**
   * @param {string | undefined} typedSchema
   * @param {string} typedTable
   * @returns {Promise<Completion[]>}
   */
  async function columnsOf(typedSchema, typedTable) {
    const schema = schemaNamed(typedSchema);
    const name = closest(await tablesIn(schema), unquoted(typedTable));
    const table = schema === undefined || name === undefined ? null : await promptly(catalog.table(schema, name), null);
    return (table?.columns ?? []).map((column) => ({
      ...option(column.name, "property", column.hidden ? 1 : 3),
      detail: column.type,
    }));
  }

  /**
   * @param {string} label
   * @param {string} type
   * @param {number} boost
   */
  const option = (label, type, boost) => ({ label, apply: catalog.sqlName(label), type, boost });

  const functions = catalog.words.functions
    .filter(({ schema }) => schema === "")
    .map(({ name, forms }) => ({
      label: name.toUpperCase(),
      type: "function",
      info: forms.join("\n") || undefined,
      boost: -1,
    }));

  /**
   * @param {(string | undefined)[]} qualifiers
   * @param {RegExpMatchArray[]} mentions
   * @returns {Promise<Completion[][]>}
   */
  async function candidates([first, second], mentions) {
    const tableOptions = async (/** @type {string | undefined} */ schema) =>
      (await tablesIn(schema)).map((name) => option(name, "class", 2));
    if (second !== undefined) return [await columnsOf(first, second)];
    if (first !== undefined) {
      const named = mentions.filter(([, , table, alias]) =>
        [table, alias].some((name) => name?.toLowerCase() === first.toLowerCase()),
      );
      return Promise.all([
        tableOptions(schemaNamed(first)),
        ...named.map(([, schema, table]) => columnsOf(schema, table)),
      ]);
    }
    return Promise.all([
      catalog.schemas.map((schema) => option(schema, "namespace", 2)),
      functions,
      tableOptions(schemaNamed(undefined)),
      ...mentions.map(([, schema, table]) => columnsOf(schema, table)),
    ]);
  }

  /**
   * @param {CompletionContext} context
   * @returns {Promise<CompletionResult | null>}
   */
  return async ({ state, pos, explicit }) => {
    if (/String|Comment|Number/.test(syntaxTree(state).resolveInner(pos, -1).name)) return null;
    const before = state.sliceDoc(Math.max(state.doc.lineAt(pos).from, pos - 300), pos);
    const [typed = "", first, second, word = ""] = lastName(before);
    if (typed === "" && !explicit) return null;
    const statement = statementAt(state, pos)?.sql.slice(0, 20_000) ?? "";
    const options = await candidates([first, second], [...statement.matchAll(MENTION)]);
    const start = pos - word.length;
    if (!word.startsWith('"')) return { from: start, options: options.flat(), validFor: /^[\p{L}\d_]*$/u };
    // Inside quotes, the name is matched without them, and takes the place of both.
    return {
      from: start,
      to: state.sliceDoc(pos, pos + 1) === '"' ? pos + 1 : pos,
      filter: false,
      options: options
        .flat()
        .filter(({ label, apply }) => apply && label.toLowerCase().includes(word.slice(1).toLowerCase())),
    };
  };
}

/**
 * The dotted name that ends the text: all of it, its qualifiers, and its last part, which can be in open quotes.
 *
 * @param {string} text
 */
function lastName(text) {
  const isOpen = text.split('"').length % 2 === 0;
  const cut = isOpen ? text.lastIndexOf('"') : text.length;
  const [typed, first, second, word] = TYPED.exec(isOpen ? text.slice(0, cut) : text) ?? [];
  return [(typed ?? "") + text.slice(cut), first, second, isOpen ? text.slice(cut) : word];
}

/** @param {string} name */
function unquoted(name) {
  return name.startsWith('"') ? name.slice(1, -1).replaceAll('""', '"') : name;
}

/**
 * As the gateway matches names: in any case, and an exact match first.
 *
 * @param {string[]} names
 * @param {string} typed
 */
function closest(names, typed) {
  return names.includes(typed) ? typed : names.find((name) => name.toLowerCase() === typed.toLowerCase());
}

/**
 * @template T
 * @param {Promise<T>} answer
 * @param {T} otherwise
 * @returns {Promise<T>}
 */
function promptly(answer, otherwise) {
  return Promise.race([
    answer.catch(() => otherwise),
    new Promise((resolve) => setTimeout(resolve, PATIENCE_MILLISECONDS, otherwise)),
  ]);
}
