// What the page needs to know of a column's type.

/** @import { Column } from "./api.js" */

/** @param {Column} column */
export function isNumber({ type }) {
  return /^(TINYINT|SMALLINT|INTEGER|BIGINT|REAL|DOUBLE|DECIMAL)(\([\d, ]*\))?$/.test(type);
}

/** @param {Column} column */
export function isInstant({ type }) {
  return /^(DATE|TIMESTAMP)(\(\d\))?$/.test(type);
}

/** @param {Column} column */
export function isNested({ type }) {
  return /^(ARRAY|MAP|ROW)\b|\bARRAY$/.test(type);
}
