// The SQL editor.
import {
  acceptCompletion,
  autocompletion,
  closeBrackets,
  closeBracketsKeymap,
  closeCompletion,
  completionKeymap,
} from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { SQLDialect } from "@codemirror/lang-sql";
import { bracketMatching, syntaxHighlighting } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { EditorView, drawSelection, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { statementAt, statementsIn } from "./statements.js";

/** @import { CompletionContext, CompletionSource } from "@codemirror/autocomplete" */
/** @import { Placed } from "./statements.js" */

const KEYWORDS = `all analyze and any array as asc between by case cast create cross cube delete desc describe distinct
  drop else end escape except exists explain false fetch filter first following from full group grouping having if ilike
  in inner insert intersect interval into is join key kill last lateral left like limit map natural not null nulls offset
  on or order ordinality outer over partition preceding primary qualify range reset right rollup row rows schemas select
  set sets show stream table tables then true unbounded union unnest update upsert use using values view when where window
  with`.split(/\s+/);
const TYPES = "bigint boolean date decimal double integer real smallint time timestamp tinyint varbinary varchar";
const DIALECT = SQLDialect.define({ keywords: KEYWORDS.join(" "), types: TYPES, identifierQuotes: '"`' });
const KEYWORD_OPTIONS = KEYWORDS.map((word) => ({ label: word.toUpperCase(), type: "keyword" }));

/** Only at the start of a message, since a later position is one in a view's text. */
const POSITION = /^(?:Syntax error at|At) line (\d+), column (\d+):/;

export class Editor {
  #view;

  /**
   * @param {string} text
   * @param {CompletionSource} names
   * @param {{run: () => void, explain: () => void, change: (text: string) => void}} actions
   */
  constructor(text, names, { run, explain, change }) {
    const key = (/** @type {string} */ name, /** @type {() => void} */ action) => ({
      key: name,
      run: () => (action(), true),
    });
    this.#view = new EditorView({
      doc: text,
      extensions: [
        EditorView.cspNonce.of(document.querySelector("script")?.nonce ?? ""),
        EditorView.contentAttributes.of({ "aria-label": "SQL" }),
        EditorView.lineWrapping,
        EditorView.updateListener.of((update) => update.docChanged && change(update.state.doc.toString())),
        keymap.of([
          key("Mod-Enter", run),
          key("Mod-Shift-Enter", explain),
          // Enter stays a new line, or a finished word at the end of a line could turn into another.
          { key: "Tab", run: acceptCompletion },
          ...completionKeymap.filter((binding) => binding.key !== "Enter"),
          ...closeBracketsKeymap,
          ...defaultKeymap,
          ...historyKeymap,
        ]),
        DIALECT.extension,
        syntaxHighlighting(classHighlighter),
        autocompletion({ override: [names, keywords], defaultKeymap: false }),
        lineNumbers(),
        history(),
        drawSelection(),
        bracketMatching(),
        closeBrackets(),
        placeholder("Type SQL, or choose a table on the left"),
      ],
    });
    this.root = this.#view.dom;
  }

  focus() {
    this.#view.focus();
  }

  /** The selected statements, or else the one at the cursor. */
  chosen() {
    const { state } = this.#view;
    const { from, to, empty } = state.selection.main;
    return empty ? [statementAt(state, from)].filter((found) => found !== undefined) : statementsIn(state, from, to);
  }

  /** @param {string} text */
  insert(text) {
    this.#view.dispatch(this.#view.state.replaceSelection(text), { scrollIntoView: true });
    this.focus();
  }

  /**
   * Adds a statement after all others, and selects it.
   *
   * @param {string} sql
   */
  append(sql) {
    const { state } = this.#view;
    const end = state.doc.length;
    const last = statementsIn(state, 0, end).at(-1);
    // A statement with no semicolon would swallow the new one.
    const isOpen = last !== undefined && !/^\s*;/.test(state.sliceDoc(last.to));
    const gap = end === 0 ? "" : "\n\n";
    const changes = [...(isOpen ? [{ from: last.to, insert: ";" }] : []), { from: end, insert: `${gap}${sql};` }];
    const from = end + gap.length + (isOpen ? 1 : 0);
    this.#view.dispatch({
      changes,
      selection: { anchor: from, head: state.changes(changes).newLength },
      scrollIntoView: true,
    });
    this.focus();
  }

  /** Takes away the marks of errors, and any suggestions. */
  tidy() {
    closeCompletion(this.#view);
    this.#view.dispatch(setDiagnostics(this.#view.state, []));
  }

  /**
   * Underlines the place that an error names, and gives the message with that place as the editor counts it.
   *
   * @param {Placed} statement
   * @param {string} message
   * @param {number} linesBefore that were sent in front of the statement
   */
  markError({ sql, from, to }, message, linesBefore) {
    const { state } = this.#view;
    const [prefix, line, column] = POSITION.exec(message) ?? [];
    if (prefix === undefined || state.sliceDoc(from, to) !== sql) return message;
    const above = sql.split("\n").slice(0, Math.max(0, Number(line) - linesBefore - 1));
    const start = Math.min(to - 1, from + above.reduce((sum, text) => sum + text.length + 1, 0) + Number(column) - 1);
    const length = /^(?:"[^"]*"|'[^']*'|[\p{L}\d_])+/u.exec(state.sliceDoc(start, to))?.[0].length ?? 1;
    const reason = message.slice(prefix.length);
    const mark = setDiagnostics(state, [
      { from: start, to: start + length, severity: "error", message: reason.trim() },
    ]);
    this.#view.dispatch(mark, { effects: EditorView.scrollIntoView(start) });
    const marked = state.doc.lineAt(start);
    return `${prefix.replace(/line .*/, `line ${marked.number}, column ${start - marked.from + 1}:`)}${reason}`;
  }
}

/** @param {CompletionContext} context */
function keywords(context) {
  const word = context.matchBefore(/(?<![\w."'`-])[a-z]+/i);
  const isCode = !context.tokenBefore(["String", "LineComment", "BlockComment", "QuotedIdentifier"]);
  return word && isCode ? { from: word.from, options: KEYWORD_OPTIONS, validFor: /^\w*$/ } : null;
}
