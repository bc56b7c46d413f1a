// A chart of a result's numbers.
import { box, element, fill, labelled } from "./dom.js";
import { shortened, whole } from "./format.js";
import { isInstant, isNumber } from "./types.js";

/** @import { Chart as Drawn, ChartConfiguration } from "chart.js" */
/** @import { Column, Row } from "./api.js" */

const MOST_BARS = 200;
const MOST_POINTS = 10_000;
const COLORS = ["#1696b8", "#e8833a", "#7b61d6", "#3aa66b", "#d6558f", "#b59a1e", "#6b7f95", "#c9503c"];
const ALL = "all";

export class Chart {
  #kind = choice(["Bars", "Line", "Points"].map((kind) => [kind, kind]));
  #x = choice([]);
  #y = choice([]);
  #note = element("span", { className: "muted" });
  #canvas = element("canvas", { role: "img" });
  root = box(
    "chart",
    box("bar", labelled("Draw", this.#kind), labelled("of", this.#y), labelled("by", this.#x), this.#note),
    box("canvas", this.#canvas),
  );
  /** @type {Drawn | null} */
  #drawn = null;
  /** @type {Column[]} */
  #columns = [];
  /** @type {Row[]} */
  #rows = [];

  constructor() {
    this.root.onchange = () => this.#draw();
    addEventListener("theme", () => this.#drawn && this.#draw());
  }

  /**
   * @param {Column[]} columns
   * @param {Row[]} rows
   */
  show(columns, rows) {
    if (JSON.stringify(columns) !== JSON.stringify(this.#columns)) {
      const all = columns.map((column, index) => ({ ...column, index }));
      const x = all.find((column) => !isNumber(column)) ?? all[0];
      const options = (/** @type {typeof all} */ some) =>
        some.map(({ name, index }) => new Option(name, String(index)));
      fill(this.#x, ...options(all));
      fill(this.#y, new Option("every number", ALL), ...options(all.filter(isNumber)));
      this.#x.value = String(x.index);
      this.#kind.value = isInstant(x) || (isNumber(x) && rows.length > MOST_BARS) ? "Line" : "Bars";
    }
    this.#columns = columns;
    this.#rows = rows;
    return this.#draw();
  }

  /** The indexes of the columns to draw. Offsets and partitions are numbers, but seldom what a user is after. */
  #series() {
    if (this.#y.value !== ALL) return [Number(this.#y.value)];
    const numbers = [...this.#columns.keys()].filter((index) => isNumber(this.#columns[index]));
    const others = numbers.filter((index) => index !== Number(this.#x.value));
    const payload = others.filter((index) => !this.#columns[index].name.startsWith("_"));
    return [payload, others, numbers].find((some) => some.length > 0) ?? [];
  }

  async #draw() {
    // The library is large, and most visits draw no chart.
    await import("chart.js");
    /** @type {typeof Drawn} */
    const Library = /** @type {any} */ (window).Chart;
    const style = getComputedStyle(this.root);
    Object.assign(Library.defaults, { color: style.color, borderColor: style.borderTopColor });
    const x = Number(this.#x.value);
    const series = this.#series();
    const rows = this.#rows.slice(0, this.#kind.value === "Bars" ? MOST_BARS : MOST_POINTS);
    this.#note.textContent = [
      series.length === 0 && "The result has no column of numbers.",
      series.length > COLORS.length && `The first ${COLORS.length} columns are drawn.`,
      rows.length < this.#rows.length &&
        `The first ${whole(rows.length)} of ${whole(this.#rows.length)} rows are drawn.`,
    ]
      .filter(Boolean)
      .join(" ");
    this.#canvas.ariaLabel = `${this.#kind.value} of ${series.map((y) => this.#columns[y].name).join(", ")} by ${this.#columns[x].name}`;
    this.#drawn?.destroy();
    this.#drawn = new Library(
      this.#canvas,
      configuration(this.#kind.value, this.#columns, rows, x, series.slice(0, COLORS.length)),
    );
  }
}

/** @param {string[][]} options */
function choice(options) {
  return element("select", {}, ...options.map(([label, value]) => new Option(label, value)));
}

/**
 * @param {string} kind
 * @param {Column[]} columns
 * @param {Row[]} rows
 * @param {number} x
 * @param {number[]} series
 * @returns {ChartConfiguration}
 */
function configuration(kind, columns, rows, x, series) {
  const isTime = isInstant(columns[x]);
  const isScale = kind !== "Bars" && (isTime || isNumber(columns[x]));
  const number = (/** @type {string | null} */ text) => (text === null ? NaN : Number(text));
  const instant = (/** @type {string | null} */ text) =>
    Date.parse(text?.includes(" ") ? `${text.replace(" ", "T")}Z` : (text ?? ""));
  const placed = rows.map((row, index) => ({ row, at: !isScale ? index : isTime ? instant(row[x]) : number(row[x]) }));
  const drawn = placed.filter(({ at }) => Number.isFinite(at)).sort((a, b) => a.at - b.at);
  const timeLabel = (/** @type {string | number} */ at) => new Date(at).toISOString().slice(0, 19).replace("T", " ");
  return {
    type: kind === "Bars" ? "bar" : "line",
    data: {
      labels: isScale ? undefined : rows.map((row) => shortened(row[x] ?? "NULL", 30)),
      datasets: series.map((y, index) => ({
        label: columns[y].name,
        data: drawn.map(({ row, at }) => (isScale ? { x: at, y: number(row[y]) } : number(row[y]))),
        backgroundColor: COLORS[index],
        borderColor: COLORS[index],
        borderWidth: kind === "Line" ? 2 : 0,
        showLine: kind === "Line",
        pointRadius: kind === "Line" && rows.length > 60 ? 0 : 3,
        maxBarThickness: 64,
      })),
    },
    options: {
      animation: false,
      maintainAspectRatio: false,
      interaction: { mode: "nearest", intersect: false },
      scales: {
        x: {
          type: isScale ? "linear" : "category",
          bounds: isTime ? "data" : "ticks",
          title: { display: true, text: columns[x].name },
          grid: { display: isScale },
          ticks: isScale && isTime ? { callback: timeLabel, maxTicksLimit: 6 } : {},
        },
      },
      plugins: {
        tooltip: {
          // The result's own text, since what is drawn is rounded.
          callbacks: {
            title: ([{ dataIndex }]) => drawn[dataIndex].row[x] ?? "NULL",
            label: ({ dataIndex, datasetIndex, dataset }) =>
              `${dataset.label}: ${drawn[dataIndex].row[series[datasetIndex]]}`,
          },
        },
      },
    },
  };
}
