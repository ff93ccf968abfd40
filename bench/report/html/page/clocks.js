// Clocks as a forest plot: each ratio with its interval, against the line of no change.
import { h, section, svg } from "./dom.js";
import { largest, percent, signed, time } from "./format.js";
import { numberColumn, table, textColumn } from "./table.js";

/** @param {Partial<Ratio>} evidence */
export function intervalText({ low, high }) {
  if (typeof low !== "number" || typeof high !== "number") return "–";
  return `${signed(percent, low - 1)} to ${signed(percent, high - 1)}`;
}

/** @param {Ratio} evidence */
export function clockVerdict({ verdict }) {
  if (verdict === "slower") return h("span", "worse", "▲ slower");
  return verdict === "faster" ? h("span", "better", "▼ faster") : h("span", "same", verdict);
}

/** @param {Ratio} evidence @param {number} reach the change at either edge */
export function whisker({ low, high, ratio, verdict }, reach) {
  /** @param {number} value */
  const x = (value) => 80 + (74 * ((value || 1) - 1)) / reach;
  const tone = verdict === "slower" ? "worse" : verdict === "faster" ? "better" : "same";
  return svg("svg", { class: `whisker ${tone}`, width: 160, height: 16, "aria-hidden": "true" },
    svg("path", { class: "zero", d: "M80 0v16" }),
    svg("path", { d: `M${x(low)} 4v8m0 -4H${x(high)}m0 -4v8` }),
    svg("circle", { cx: x(ratio), cy: 8, r: 3 }));
}

/**
 * The largest change that any of the intervals reaches.
 * @param {(Ratio | undefined)[]} ratios
 */
export function whiskerReach(ratios) {
  const ends = ratios.flatMap((ratio) => (ratio ? [ratio.low, ratio.high] : []));
  return largest(ends, (end) => end && end - 1) || 1;
}

/** @param {string} title @param {(Evidence & {name: string})[]} rows */
function evidenceTable(title, rows) {
  const reach = whiskerReach(rows);
  /** @param {Evidence} row */
  const plot = (row) => typeof row.ratio === "number" && whisker(row, reach);
  /** @type {Column<typeof rows[0]>[]} */
  const columns = [
    textColumn(title, (row) => row.name, title === "Pass" ? "name" : ""),
    numberColumn("Base", time, (row) => row.base_ns, "minor"),
    numberColumn("New", time, (row) => row.new_ns, "minor"),
    numberColumn("Change", (ratio) => signed(percent, ratio - 1), (row) => row.ratio),
    { title: "95% interval", value: (row) => row.low, show: intervalText, style: "wrap" },
    { title: "Plot", value: (row) => row.ratio, show: plot, style: "minor" },
    numberColumn("p", (p) => (p < 0.001 ? "<0.001" : p.toFixed(3)), (row) => row.p, "minor"),
    { title: "Verdict", value: (row) => row.verdict, show: clockVerdict, style: "text" },
  ];
  return table({ name: `clocks by ${title.toLowerCase()}`, rows, columns, limit: 40 });
}

/** @param {Clocks | undefined} clocks */
export function namedClocks(clocks) {
  const { warm, process, stored } = clocks || {};
  const named = { "Warm compile": warm, "Whole process": process, "Stored samples": stored };
  return Object.entries(named).flatMap(([name, clock]) => (clock ? { ...clock, name } : []));
}

/** @param {Clocks | undefined} clocks */
export function clocksSection(clocks) {
  const rows = namedClocks(clocks);
  const passes = rows.flatMap((row) => row.passes || []);
  return rows.length > 0 && section("Clocks", "Evidence beside the counts; they never decide.",
    evidenceTable("Clock", rows),
    ...rows.map((row) => h("p", "note", `${row.name}: ${row.method}`)),
    passes.length > 0 &&
      h("details", "", h("summary", "", "By pass"), evidenceTable("Pass", passes)));
}
