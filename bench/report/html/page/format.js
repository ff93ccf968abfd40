// Quantities as text. What was not measured is a dash, never zero.
import { DATA, h } from "./dom.js";

const grouped = new Intl.NumberFormat("en-US", { maximumFractionDigits: 2 });

/** @param {number} step @param {string[]} names @returns {Unit} */
function scaled(step, names) {
  return (value, digits = 3) => {
    let unit = 0;
    for (; unit < names.length - 1 && value >= step - 0.5; unit++) value /= step;
    const whole = Math.floor(Math.log10(Math.max(1, value))) + 1;
    return value.toFixed(unit ? Math.max(0, digits - whole) : 0) + names[unit];
  };
}

/** @type {Unit} */
export const count = (value) => grouped.format(value);
/** @type {Unit} */
export const factor = (value) => `${value.toFixed(2)}×`;
export const brief = scaled(1000, ["", " k", " M", " G", " T"]);
export const time = scaled(1000, [" ns", " µs", " ms", " s"]);
export const bytes = scaled(1024, [" B", " KiB", " MiB", " GiB"]);

/** @param {Unit} unit @param {Measure} value */
export function measured(unit, value) {
  return typeof value === "number" ? unit(value) : "–";
}

/** @param {number} number @param {string} noun */
export function plural(number, noun) {
  return `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
}

/** @param {Unit} unit @param {number} value */
export function signed(unit, value) {
  return value === 0 ? "0" : (value > 0 ? "+" : "−") + unit(Math.abs(value));
}

/**
 * A fraction as a percentage.
 * @type {Unit}
 */
export function percent(fraction) {
  if (fraction > 0 && fraction < 0.00005) return "<0.01%";
  return `${(100 * fraction).toFixed(fraction < 0.1 ? 2 : 1)}%`;
}

/** @param {Pair} change */
export function rise(change) {
  return change.new - change.base;
}

/** @param {Pair} change */
export function relativeRise(change) {
  return rise(change) === 0 ? 0 : rise(change) / change.base;
}

/**
 * Whether more of a metric is better. The page's data lists the code statistics of which it is.
 * @param {string} metric
 */
export function wantsMore(metric) {
  const { wanted = "" } = DATA.dataset;
  return metric === "shaders" || wanted.split(" ").some((name) => metric === `code:${name}`);
}

/** @param {Pair} change */
export function isWorse(change) {
  return change.wanted ? rise(change) < 0 : rise(change) > 0;
}

/**
 * A relative change. The arrow gives its direction, and the colour whether that is for the worse.
 * @param {Pair} change
 */
export function trend(change) {
  const fraction = relativeRise(change);
  if (fraction === 0) return h("span", "same", "same");
  const size = change.base === 0 ? "new" : percent(Math.abs(fraction));
  return h("span", isWorse(change) ? "worse" : "better", `${fraction > 0 ? "▲" : "▼"} ${size}`);
}

/** @param {Unit} unit @param {Pair} change */
export function fromTo(unit, change) {
  return `${unit(change.base)} → ${unit(change.new)}`;
}

/** @param {string | undefined} commit */
export function shortCommit(commit) {
  return (commit || "unknown").slice(0, 7);
}

/** @param {number} seconds since 1970 */
export function day(seconds) {
  const date = new Date(seconds * 1000);
  return Number.isNaN(date.getTime()) ? "" : date.toISOString().slice(0, 10);
}

/**
 * The largest magnitude.
 * @template R @param {R[]} rows @param {(row: R) => Measure} value
 */
export function largest(rows, value) {
  return rows.reduce((most, row) => Math.max(most, Math.abs(value(row) || 0)), 0);
}
