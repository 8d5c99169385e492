// Tables: plain, or sorted, filtered and paged so that thousands of rows stay usable.

/** @import { Child } from "./dom.js" */
import { fill, h } from "./dom.js";
import { number } from "./format.js";

const PAGE = 12;
const ALPHABET = new Intl.Collator("en", { numeric: true });

/**
 * @template Row
 * @typedef {object} Column
 * @property {Child} title
 * @property {(row: Row) => Child | Child[]} cell
 * @property {boolean} [isText] Figures align to the right, and text to the left.
 * @property {boolean} [hasDelta] Its figures have a change beside them.
 * @property {(row: Row) => number | string | undefined} [rank] What it sorts by.
 */

/**
 * @template Row
 * @param {Column<Row>[]} columns
 * @param {Row[]} rows
 */
export const table = (columns, rows) =>
  frame(columns.map((column) => head(column, column.title)), h("tbody", {}, lines(columns, rows)));

/**
 * @template {{ name: string }} Row
 * @param {Column<Row>[]} columns
 * @param {Row[]} rows In the order in which they show until a column is chosen.
 * @param {string} noun What the rows are, in the plural.
 */
export function sortableTable(columns, rows, noun) {
  let [sorted, page] = [rows, 0];
  const body = h("tbody");
  const range = h("span", { class: "muted", role: "status" });
  const filter = h("input", { type: "search", placeholder: `Filter ${noun}`, "aria-label": `Filter ${noun}` });
  const previous = h("button", { type: "button", click: () => show(page - 1) }, "Previous");
  const next = h("button", { type: "button", click: () => show(page + 1) }, "Next");
  filter.addEventListener("input", () => show(0));

  const heads = columns.map((column) => {
    const cell = head(column, h("button", { type: "button" }, column.title));
    cell.addEventListener("click", () => {
      const isAscending = cell.ariaSort ? cell.ariaSort === "descending" : Boolean(column.isText);
      for (const other of heads) other.ariaSort = null;
      cell.ariaSort = isAscending ? "ascending" : "descending";
      sorted = rows.toSorted((one, other) => order(column.rank?.(one), column.rank?.(other), isAscending));
      show(0);
    });
    return cell;
  });

  /** @param {number} wanted */
  function show(wanted) {
    page = wanted;
    const sought = filter.value.trim().toLowerCase();
    const matches = sorted.filter(({ name }) => name.toLowerCase().includes(sought));
    const [from, to] = [page * PAGE, Math.min((page + 1) * PAGE, matches.length)];
    fill(body, lines(columns, matches.slice(from, to)));
    fill(range, to > 0 ? `${number(from + 1)}–${number(to)} of ${number(matches.length)}` : `No ${noun} match`);
    previous.disabled = page === 0;
    next.disabled = to === matches.length;
  }
  show(0);
  return [frame(heads, body), rows.length > PAGE && h("div", { class: "pager" }, filter, range, previous, next)];
}

/**
 * What is missing goes last, either way.
 * @param {number | string | undefined} one
 * @param {number | string | undefined} other
 * @param {boolean} isAscending
 */
function order(one, other, isAscending) {
  if (one === undefined || other === undefined) return Number(one === undefined) - Number(other === undefined);
  const difference = typeof one === "number" ? one - Number(other) : ALPHABET.compare(one, String(other));
  return isAscending ? difference : -difference;
}

/** @type {(column: { isText?: boolean, hasDelta?: boolean }) => string} */
const style = ({ isText, hasDelta }) => (isText ? "text" : hasDelta ? "figure with-delta" : "figure");

/** @type {<Row>(column: Column<Row>, title: Child) => HTMLElement} */
const head = (column, title) => h("th", { scope: "col", class: style(column) }, title);

/** @type {(heads: HTMLElement[], body: HTMLElement) => HTMLElement} */
const frame = (heads, body) =>
  h("div", { class: "scroller" }, h("table", {}, h("thead", {}, h("tr", {}, heads)), body));

/** @type {<Row>(columns: Column<Row>[], rows: Row[]) => HTMLElement[]} */
const lines = (columns, rows) =>
  rows.map((row) => h("tr", {}, columns.map((column) => h("td", { class: style(column) }, column.cell(row) ?? "–"))));
