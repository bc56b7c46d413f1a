// Puts the page together, and shows the view that the address names.
import { alertOf, box, button, element, fill, span } from "./dom.js";
import { Failure, SIGNED_OUT, get, post } from "./api.js";
import { Catalog } from "./catalog.js";
import { Connect } from "./connect.js";
import { Notebook } from "./notebook.js";
import { Queries } from "./queries.js";
import { otherTabs, showSignIn } from "./sign-in.js";
import { TableView } from "./table.js";
import { applyTheme, themeButton } from "./theme.js";
import { Tree } from "./tree.js";
import { Workbench } from "./workbench.js";

/**
 * @param {import("./catalog.js").Visit} visit
 * @param {import("./catalog.js").Words} words
 */
function start(visit, words) {
  const catalog = new Catalog(visit.schemas, words);
  const notebook = new Notebook(visit.user);
  const schema = visit.schemas.find((name) => name === visit.schema) ?? null;
  const editor = new Workbench(catalog, notebook, schema);
  const edit = (/** @type {string} */ sql) => (go("#editor"), editor.editor.append(sql));
  const table = new TableView(catalog, (sql) => (edit(sql), editor.run()));
  const queries = new Queries(edit);
  const connect = new Connect(visit);
  const tree = new Tree(catalog, schema ?? catalog.schemas[0] ?? null, {
    show: (schema, name) => go(`#table?${new URLSearchParams({ schema, name })}`),
    insert: (sql) => (go("#editor"), editor.editor.insert(sql)),
  });
  const links = ["Editor", "Queries", "Connect"].map((label, index) =>
    element("a", { href: `#${label.toLowerCase()}`, title: `Alt+${index + 1}` }, label),
  );

  /** @param {string} hash */
  function go(hash) {
    if (hash !== location.hash) history.pushState(null, "", hash);
    show();
  }

  function show() {
    const [name, options] = location.hash.slice(1).split("?");
    const shown = { table, queries, connect }[name] ?? editor;
    const { schema = "", name: tableName = "" } = Object.fromEntries(new URLSearchParams(options));
    [editor, table, queries, connect].forEach((view) => (view.root.hidden = view !== shown));
    links.forEach((link, index) => (link.ariaCurrent = [editor, queries, connect][index] === shown ? "page" : null));
    tree.select(shown === table ? catalog.sqlName(schema, tableName) : "");
    // The editor's query goes on, so that it can be watched in the list.
    table.stop();
    queries.stop();
    void shown.enter(schema, tableName);
  }

  async function signOut() {
    await post("sign-out", {});
    otherTabs.postMessage("out");
    leave();
  }

  function leave() {
    notebook.clear();
    location.replace(location.pathname);
  }

  const header = element(
    "header",
    {},
    box("brand", element("img", { src: "console/icon.svg", alt: "" }), "Sluice"),
    element("nav", { className: "grow" }, ...links),
    themeButton(),
    visit.user !== "anonymous" && span("user", visit.user),
    visit.signedIn && button("Sign out", signOut),
  );
  fill(document.body, header, tree.root, element("main", {}, editor.root, table.root, queries.root, connect.root));
  addEventListener("hashchange", show);
  otherTabs.addEventListener("message", ({ data }) => data === "out" && leave());
  addEventListener(SIGNED_OUT, () => [editor, table, queries].forEach((view) => view.stop()));
  addEventListener("keydown", (event) => {
    if (event.defaultPrevented || document.querySelector("dialog[open], .sign-in")) return;
    if (event.key === "Escape") (editor.root.hidden ? table : editor).stop();
    // AltGr, which types characters on many keyboards, comes as Ctrl with Alt.
    if (!event.altKey || event.ctrlKey) return;
    const action = {
      Digit1: () => go("#editor"),
      Digit2: () => go("#queries"),
      Digit3: () => go("#connect"),
      KeyT: () => tree.focusSearch(),
      KeyH: () => (go("#editor"), editor.showHistory()),
    }[event.code];
    if (action && event.key.toLowerCase() === event.code.at(-1)?.toLowerCase()) {
      event.preventDefault();
      action();
    }
  });
  show();
}

applyTheme();
addEventListener(SIGNED_OUT, showSignIn);
otherTabs.addEventListener("message", ({ data }) => data === "in" && location.reload());
try {
  // One after the other, since a role may allow a single session.
  start(await get("visit"), await get("words"));
} catch (failure) {
  if (!(failure instanceof Failure)) throw failure;
  if (failure.sqlState !== "28000") fill(document.body, alertOf(failure));
}
