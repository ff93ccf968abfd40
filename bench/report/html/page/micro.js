// The views of microbenchmarks: a plot for each operation as it outgrows the caches, and the
// comparison of two files.
import { clockVerdict, intervalText, whisker, whiskerReach } from "./clocks.js";
import { findingList, verdictBadge } from "./comparison.js";
import { banner, defineView, h, section } from "./dom.js";
import { bytes, count, factor, percent, plural, signed, time, trend } from "./format.js";
import { plotFigure, seriesLegend } from "./plot.js";
import { provenanceSection } from "./provenance.js";
import { numberColumn, table, textColumn } from "./table.js";

/**
 * An item may take a fraction of a nanosecond.
 * @type {Unit}
 */
function fineTime(ns, digits = 3) {
  return ns < 100 ? `${ns.toFixed(ns < 10 ? 2 : 1)} ns` : time(ns, digits);
}

/** @template R @param {R[]} rows @param {(row: R) => string} key */
function groupsOf(rows, key) {
  /** @type {Map<string, R[]>} */
  const groups = new Map(rows.map((row) => [key(row), []]));
  for (const row of rows) (groups.get(key(row)) || []).push(row);
  return [...groups];
}

/**
 * A variant has its own colour and shape; scattered order is hollow and dashed.
 * @param {number} index of the variant @param {string | undefined} order
 */
function orderInk(index, order) {
  return { index, isHollow: order === "scattered", isDashed: order === "scattered" };
}

/** @param {Benchmark[]} benchmarks of one operation */
function benchmarkSeries(benchmarks) {
  const variants = [...new Set(benchmarks.map(({ variant }) => variant))];
  /** @param {Benchmark} row */
  const nameOf = (row) => [row.variant, row.order].filter(Boolean).join(", ") || row.operation;
  return groupsOf(benchmarks, nameOf).map(([name, rows]) => {
    const points = rows.map(({ working_set_bytes: x = 0, time_ns: y, spread_ns: spread = 0 }) =>
      ({ x, y, low: Math.max(y - spread, y / 2), high: y + spread }));
    return { name, points, ink: orderInk(variants.indexOf(rows[0].variant), rows[0].order) };
  });
}

/**
 * A key for each variant and each order, not for each pair of them.
 * @param {Benchmark[]} benchmarks of one operation
 */
function benchmarkKeys(benchmarks) {
  const variants = [...new Set(benchmarks.map(({ variant }) => variant))];
  const orders = [...new Set(benchmarks.flatMap(({ order }) => order || []))];
  const index = variants.length > 1 ? -1 : 0;
  return [...variants.flatMap((name, i) => (name && index ? { name, ink: { index: i } } : [])),
    ...orders.map((name) => ({ name, ink: orderInk(index, name) }))];
}

/** @param {string} operation @param {Benchmark[]} benchmarks @param {MicroReport} report */
function operationFigure(operation, benchmarks, { caches = [] }) {
  const plot = plotFigure({
    label: `${operation}: time against working set`,
    x: { title: "Working set", unit: bytes, isBytes: true, isLog: true },
    y: { title: "", unit: fineTime, isLog: true },
    guides: caches.map(({ name, bytes: x }) => ({ name, x })).filter(({ x }) => x > 0),
    series: benchmarkSeries(benchmarks), height: 290,
  });
  const { item = "item", variant } = benchmarks[0];
  const sole = variant && benchmarks.every((row) => row.variant === variant) ? `/${variant}` : "";
  return plot && h("figure", "",
    h("figcaption", "", h("code", "title", operation + sole),
      h("span", "note", ` time for each ${item}`)),
    plot, seriesLegend(benchmarkKeys(benchmarks)));
}

/**
 * Names the series whose time rises most from its smallest working set to its largest.
 * @param {Benchmark[]} benchmarks
 */
function steepestText(benchmarks) {
  const sized = benchmarks.filter((row) => row.working_set_bytes && row.time_ns > 0);
  const [worst] = groupsOf(sized, (row) => [row.operation, row.variant, row.order]
    .filter(Boolean).join("/"))
    .map(([name, rows]) => ({ name, first: rows[0], last: rows[rows.length - 1] }))
    .filter(({ first, last }) => last.time_ns > first.time_ns)
    .sort((a, b) => b.last.time_ns / b.first.time_ns - a.last.time_ns / a.first.time_ns);
  /** @param {Benchmark} row */
  const place = (row) => `${fineTime(row.time_ns)} in ${bytes(row.working_set_bytes || 0)}`;
  return worst && h("p", "", "Size matters most to ", h("code", "", worst.name),
    `: from ${place(worst.first)} to ${place(worst.last)}, ` +
    `${factor(worst.last.time_ns / worst.first.time_ns)}.`);
}

/** @param {Benchmark[]} rows */
function benchmarkTable(rows) {
  return table({
    name: "benchmarks",
    rows,
    searchFirst: true,
    columns: [
      textColumn("Benchmark", (row) => row.name),
      numberColumn("Working set", bytes, (row) => row.working_set_bytes, "minor"),
      numberColumn("Time", fineTime, (row) => row.time_ns),
      numberColumn("Spread", (ns) => `± ${fineTime(ns)}`, (row) => row.spread_ns, "minor"),
      rows.some((row) => row.instructions) &&
        numberColumn("Instructions", count, (row) => row.instructions, "minor"),
      textColumn("For each", (row) => row.item || "", "minor"),
    ],
  });
}

/** @param {MicroReport} report */
function microView(report) {
  const { caches = [], shim } = report;
  const benchmarks = report.benchmarks.filter((row) => !row.message);
  const failed = report.benchmarks.filter((row) => row.message);
  const operations = groupsOf(benchmarks, (row) => row.operation);
  const figures = operations.map(([name, rows]) => operationFigure(name, rows, report));
  const facts = [caches.map(({ name, bytes: size }) => `${name} ${bytes(size)}`).join(", "),
    shim && `the shim's empty loop takes ${factor(shim.ratio)} google-benchmark's own, ` +
      `${shim.ratio > shim.limit ? "above" : "within"} the limit of ${factor(shim.limit)}`];
  return h("div", "",
    failed.length > 0 && banner("bad", "Fail", `${plural(failed.length, "benchmark")} failed`,
      ...failed.map((row) => h("p", "", h("code", "", row.name), `: ${row.message}`))),
    benchmarks.length > 0 && banner("plain", "Micro",
      `${plural(benchmarks.length, "benchmark")} of ${plural(operations.length, "operation")}`,
      steepestText(benchmarks), h("p", "note", facts.filter(Boolean).join(" · "))),
    figures.some(Boolean) && section("Time against working set",
      "Both axes are logarithmic. Upright lines mark the sizes of the caches.",
      h("div", "columns figures", ...figures)),
    section("Benchmarks", "Median CPU time for each item.", benchmarkTable(benchmarks)),
    provenanceSection(report));
}

/** @param {MicroChange[]} rows */
function microChangeTable(rows) {
  const reach = whiskerReach(rows.map(({ clock }) => clock));
  const isCounted = rows.some((row) => row.instructions);
  /** @type {(Column<MicroChange> | false)[]} */
  const columns = [
    textColumn("Benchmark", (row) => row.name),
    isCounted && { title: "Instructions", style: "",
      value: ({ instructions: pair }) => pair && pair.new / pair.base,
      show: (row) => (row.instructions
        ? h("span", "", trend(row.instructions), row.is_over && " ✕") : "–") },
    numberColumn("Base", fineTime, (row) => row.clock.base_ns, "minor"),
    numberColumn("New", fineTime, (row) => row.clock.new_ns, "minor"),
    numberColumn("Time", (ratio) => signed(percent, ratio - 1), (row) => row.clock.ratio),
    { title: "95% interval", value: (row) => row.clock.low, style: "minor",
      show: (row) => intervalText(row.clock) },
    { title: "Plot", value: (row) => row.clock.ratio, style: "minor",
      show: ({ clock }) => typeof clock.ratio === "number" && whisker(clock, reach) },
    { title: "Clock", value: (row) => row.clock.verdict, style: "text minor",
      show: ({ clock }) => clockVerdict(clock) },
  ];
  const sortBy = rows.some((row) => row.is_over) ? "Instructions" : "Time";
  return table({ name: "benchmarks", rows, columns, sortBy, limit: 24, searchFirst: true });
}

/** @param {MicroComparison} comparison */
function microComparisonView(comparison) {
  const { base, new: next, summary, warnings, benchmarks } = comparison;
  /** @param {string} title @param {string[]} [rows] */
  const unshared = (title, rows = []) => rows.length > 0 && section(title, "",
    table({ name: "benchmarks", rows, columns: [textColumn("Benchmark", (name) => name)] }));
  return h("div", "",
    banner(...verdictBadge(comparison), summary,
      h("p", "note", h("code", "", base.label), " → ", h("code", "", next.label)),
      findingList({ warnings })),
    section("Benchmarks", "For each item.", microChangeTable(benchmarks)),
    unshared("Only in the base", comparison.only_in_base),
    unshared("Only in the new file", comparison.only_in_new),
    provenanceSection(next, base));
}

defineView("sinter-micro", { title: () => "Micro", draw: microView });
defineView("sinter-micro-comparison",
  { title: () => "Micro comparison", draw: microComparisonView });
