// Finds the statements in the editor's text.

/** @import { EditorState } from "@codemirror/state" */
/** @typedef {{sql: string, from: number, to: number}} Placed */

// As the gateway reads them: comments do not nest, and a backslash escapes nothing. What is not closed runs to the end.
const TOKEN = /(--.*|\/\*[^]*?\*\/)|\/\*[^]*|'[^']*'?|"[^"]*"?|`[^`]*`?|\w+|\S/g;

/**
 * Each runs from its first word to its last, without the semicolon.
 *
 * @param {EditorState} state
 * @param {number} from
 * @param {number} to
 * @returns {Placed[]}
 */
export function statementsIn(state, from, to) {
  /** @type {{from: number, to: number}[]} */
  const places = [];
  let open = null;
  for (const { 0: token, 1: comment, index } of state.sliceDoc(from, to).matchAll(TOKEN)) {
    if (token === ";") {
      open = null;
    } else if (!comment) {
      if (!open) places.push((open = { from: from + index, to: 0 }));
      open.to = from + index + token.length;
    }
  }
  return places.map((place) => ({ ...place, sql: state.sliceDoc(place.from, place.to) }));
}

/**
 * The statement that the cursor is in, or else the one on its line, or else the one before it.
 *
 * @param {EditorState} state
 * @param {number} position
 */
export function statementAt(state, position) {
  const all = statementsIn(state, 0, state.doc.length);
  const line = state.doc.lineAt(position);
  const before = all.findLast(({ from }) => from <= position);
  return before && before.to >= line.from
    ? before
    : (all.find(({ from }) => from > position && from <= line.to) ?? before ?? all.at(0));
}
