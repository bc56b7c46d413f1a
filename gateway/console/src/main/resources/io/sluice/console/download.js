// Saves all of a result as a file, by running its query again.
import { Failure, collect, query } from "./api.js";
import { element } from "./dom.js";

/** Without it, Excel does not read CSV as UTF-8. */
const BYTE_ORDER_MARK = "\uFEFF";

/**
 * No file is saved unless it is whole.
 *
 * @param {import("./api.js").Statement} statement
 * @param {"csv" | "json"} format
 * @param {AbortSignal} signal
 * @param {(bytes: number) => void} onProgress
 */
export async function download(statement, format, signal, onProgress) {
  const response = await query({ ...statement, limit: undefined }, format, signal);
  let bytes = 0;
  const counter = new TransformStream({
    transform(chunk, controller) {
      onProgress((bytes += chunk.length));
      controller.enqueue(chunk);
    },
  });
  const content = await new Response(response.body?.pipeThrough(counter)).blob().catch(async () => {
    signal.throwIfAborted();
    const id = response.headers.get("Sluice-Query-Id") ?? "";
    const { rows } = await collect({ sql: "SELECT error FROM system.queries WHERE id = ?", parameters: [id] });
    throw new Failure({ message: `The download broke off, and nothing was saved. ${rows[0]?.[0] ?? ""}` });
  });
  const href = URL.createObjectURL(new Blob(format === "csv" ? [BYTE_ORDER_MARK, content] : [content]));
  element("a", { href, download: `result.${format}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
