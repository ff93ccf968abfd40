// The one table of the page: it sorts, filters and opens rows, and draws only the rows in view.
import { bar, button, h } from "./dom.js";
import { count, largest, measured } from "./format.js";

const FIRST_ROWS = 12;
const MORE_ROWS = 200;
const collator = new Intl.Collator("en", { numeric: true });

/** @template R @param {string} title @param {(row: R) => string} value @returns {Column<R>} */
export function textColumn(title, value, style = "name") {
  return { title, value, show: value, style: `text ${style}` };
}

/**
 * @template R @param {string} title @param {Unit} unit @param {(row: R) => Measure} value
 * @returns {Column<R>}
 */
export function numberColumn(title, unit, value, style = "") {
  return { title, value, show: (row) => measured(unit, value(row)), style };
}

/**
 * Numbers beside bars; no column at all if nothing was measured.
 * @template R @param {string} title @param {Unit} unit @param {(row: R) => Measure} value
 * @param {R[]} rows @returns {Column<R> | false}
 */
export function barColumn(title, unit, value, rows, style = "") {
  const most = largest(rows, value);
  /** @param {R} row */
  const show = (row) => h("span", "barred", measured(unit, value(row)),
    value(row) ? bar(Number(value(row)) / most) : h("span", "bar"));
  return most > 0 && { title, value, show, style: `bars ${style}` };
}

/**
 * Stable, and with what was not measured last in either direction.
 * @template R @param {R[]} rows @param {Column<R>} column @param {boolean} descending
 */
function sortRows(rows, column, descending) {
  const keyed = rows.map((row) => ({ row, key: column.value(row) }));
  /** @param {unknown} key */
  const absent = (key) => Number(key === undefined || key === null);
  keyed.sort(({ key: a }, { key: b }) => {
    if (absent(a) || absent(b) || a === b) return absent(a) - absent(b);
    const order = typeof a === "string" ? collator.compare(a, `${b}`) : Number(a) - Number(b);
    return descending ? -order : order;
  });
  return keyed.map(({ row }) => row);
}

/** @template R */
export class Table {
  /** @param {TableOptions<R>} options */
  constructor(options) {
    this.options = options;
    this.columns = /** @type {Column<R>[]} */ (options.columns.filter(Boolean));
    this.rows = options.rows;
    this.limit = options.limit || FIRST_ROWS;
    /**
     * The drawn details of the open rows.
     * @type {Map<R, HTMLElement>}
     */
    this.details = new Map();
    /** @type {Map<R, HTMLElement>} */
    this.lines = new Map();
    this.heads = this.columns.map((column, index) => {
      const sorter = button("", () => this.sort(index), column.title);
      return h("th", { scope: "col", class: column.style }, sorter);
    });
    this.body = h("tbody", "");
    this.foot = h("div", "foot");
    const label = `Filter ${options.name}`;
    this.filter = h("input", { type: "search", placeholder: "Filter", "aria-label": label });
    this.filter.addEventListener("input", () => this.draw());
    const head = h("thead", "", h("tr", "", ...this.heads));
    const grid = h("table", { "aria-label": options.name }, head, this.body);
    const tools = this.rows.length > this.limit && h("div", "tools", this.filter, this.foot);
    const search = tools && options.searchFirst && h("div", "search", this.filter);
    this.element = h("div", "table", search, h("div", "scroll", grid), tools);
    if (options.open) this.toggle(options.open);
    const first = this.columns.findIndex((column) => column.title === options.sortBy);
    if (first >= 0) this.sort(first, options.ascending);
    else this.draw();
  }

  /**
   * Numbers start with the largest, and text with A.
   * @param {number} index
   */
  sort(index, ascending = this.columns[index].style.includes("text")) {
    const column = this.columns[index];
    const now = this.heads[index].getAttribute("aria-sort");
    const descending = now ? now === "ascending" : !ascending;
    for (const head of this.heads) head.removeAttribute("aria-sort");
    this.heads[index].setAttribute("aria-sort", descending ? "descending" : "ascending");
    this.rows = sortRows(this.options.rows, column, descending);
    this.draw();
  }

  /** @param {R} row */
  toggle(row) {
    if (this.details.delete(row) || !this.options.detail) return;
    const content = h("div", "inset", this.options.detail(row));
    this.details.set(row, h("tr", "detail", h("td", { colspan: this.columns.length }, content)));
  }

  /**
   * Opens a row, wherever it is, and goes there.
   * @param {R} row
   */
  reveal(row) {
    this.filter.value = "";
    this.limit = Math.max(this.limit, this.rows.indexOf(row) + 1);
    if (!this.details.has(row)) this.toggle(row);
    this.draw();
    this.focus(row).scrollIntoView({ block: "start" });
  }

  /** @param {R} row */
  focus(row) {
    const line = this.lines.get(row) || this.element;
    (line.querySelector("button") || line).focus({ preventScroll: true });
    return line;
  }

  /** @param {R} row */
  line(row) {
    const isOpen = this.details.has(row);
    const cells = this.columns.map((column, index) => {
      if (index > 0 || !this.options.detail) return h("td", column.style, column.show(row));
      const flip = () => {
        this.toggle(row);
        this.draw();
        this.focus(row);
      };
      const opener = button({ "aria-expanded": `${isOpen}` }, flip, column.show(row));
      return h("td", column.style, opener);
    });
    return h("tr", isOpen ? "open" : "", ...cells);
  }

  draw() {
    const wanted = this.filter.value.trim().toLowerCase();
    const texts = this.columns.filter((column) => column.style.includes("text"));
    const rows = this.rows.filter(
      (row) => !wanted || texts.some(({ value }) => `${value(row)}`.toLowerCase().includes(wanted))
    );
    this.lines = new Map(rows.slice(0, this.limit).map((row) => [row, this.line(row)]));
    this.body.replaceChildren();
    for (const [row, line] of this.lines) {
      const detail = this.details.get(row);
      this.body.append(...(detail ? [line, detail] : [line]));
    }
    const more = () => {
      this.limit += MORE_ROWS;
      this.draw();
      (this.foot.querySelector("button") || this.filter).focus({ preventScroll: true });
    };
    const status = rows.length ? `${count(this.lines.size)} of ${count(rows.length)}` : "No match";
    this.foot.replaceChildren(status);
    if (rows.length > this.limit) this.foot.append(button("link", more, "Show more"));
  }
}

/** @template R @param {TableOptions<R>} options */
export function table(options) {
  return options.rows.length ? new Table(options).element : h("p", "empty", `No ${options.name}.`);
}
