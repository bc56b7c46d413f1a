// The view that says how other programs reach this gateway.
import { box, copyButton, element, fill } from "./dom.js";

/** @import { Visit } from "./catalog.js" */

export class Connect {
  #page = box("page");
  root = element("div", { className: "view scrolling", tabIndex: 0 }, this.#page);
  #visit;

  /** @param {Visit} visit */
  constructor(visit) {
    this.#visit = visit;
  }

  async enter() {
    const { user, signedIn, postgresPort } = this.#visit;
    const isSecure = location.protocol === "https:";
    const base = new URL(".", location.href).href.replace(/\/$/, "");
    const driver = element("a", { href: "drivers/sluice-jdbc.jar", download: "sluice-jdbc.jar" }, "sluice-jdbc.jar");
    const port = location.port || (isSecure ? 443 : 80);
    const login = signedIn ? ` --user ${shellWord(user)}` : "";
    fill(
      this.#page,
      element("h1", {}, "Connect"),
      section(
        "JDBC",
        "For DBeaver, Tableau and your own programs. The driver is ",
        driver,
        ", with the class io.sluice.jdbc.SluiceDriver.",
      ),
      snippet("JDBC URL", `jdbc:sluice://${location.hostname}:${port}${isSecure ? "?ssl=true" : ""}`),
      snippet("With Apache Avatica's driver", `jdbc:avatica:remote:url=${base};serialization=protobuf`),
      section("Command line", "A SQL prompt, and one query over HTTP."),
      snippet("Prompt", `sluice sql --url ${shellWord(base)}${login}`),
      snippet("curl", `curl${login} ${shellWord(`${base}/api/query?format=csv`)} --data-binary 'SHOW SCHEMAS'`),
      section(
        "ODBC and PostgreSQL clients",
        postgresPort === null
          ? "This gateway's PostgreSQL port is off."
          : "For Excel, Power BI and psql. The ODBC driver is psqlODBC.",
      ),
      ...(postgresPort === null ? [] : await this.#postgres(postgresPort, isSecure)),
    );
  }

  /**
   * @param {number} port
   * @param {boolean} isSecure
   */
  async #postgres(port, isSecure) {
    const user = this.#visit.signedIn ? this.#visit.user : "sluice";
    const ssl = isSecure ? "verify-full" : "prefer";
    const host = location.hostname.replace(/^\[|\]$/g, "");
    const values = { Servername: host, Port: port, Username: user.replace(/\s/g, " "), SSLmode: ssl };
    const template = await (await fetch("console/odbc-linux.ini")).text();
    const source = template
      .replace(/^#.*\n/gm, "")
      .replace(/^(\w+) = .*/gm, (line, key) =>
        key in values ? `${key} = ${values[/** @type {keyof typeof values} */ (key)]}` : line,
      );
    return [
      snippet(
        "PostgreSQL URL",
        `postgresql://${encodeURIComponent(user)}@${location.hostname}:${port}/sluice?sslmode=${ssl}`,
      ),
      snippet("ODBC data source, for ~/.odbc.ini", source.trim()),
    ];
  }
}

/**
 * @param {string} title
 * @param {(string | Node)[]} text
 */
function section(title, ...text) {
  return element("section", {}, element("h2", {}, title), element("p", { className: "muted" }, ...text));
}

/**
 * @param {string} label
 * @param {string} text
 */
function snippet(label, text) {
  return element(
    "figure",
    { ariaLabel: label },
    element(
      "figcaption",
      { className: "bar" },
      box("grow", label),
      copyButton(label, () => text),
    ),
    element("pre", {}, text),
  );
}

/** @param {string} text */
function shellWord(text) {
  return /^[\w@:/.][\w@:/.-]*$/.test(text) ? text : `'${text.replaceAll("'", String.raw`'\''`)}'`;
}
