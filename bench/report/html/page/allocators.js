// The view of an allocator comparison: the answer in words, then the evidence. Every strategy has
// one mark throughout, and no table is cut short, so the control is always in sight.
import { clockVerdict, intervalText, whisker, whiskerReach } from "./clocks.js";
import { shaderListSection } from "./comparison.js";
import { banner, defineView, h, menu, section } from "./dom.js";
import { brief, bytes, count, factor, largest, measured, percent, plural } from "./format.js";
import { signed, time } from "./format.js";
import { plotFigure, seriesKey, seriesLegend } from "./plot.js";
import { provenanceSection } from "./provenance.js";
import { barColumn, numberColumn, table, textColumn } from "./table.js";

const CONTROL = "control";

/** @returns {PassFigure[]} */
function passFigures() {
  return [
    ["Time", time, (costs) => costs.time_ns],
    ["Instructions", brief, (costs) => costs.instructions],
    ["L1 misses", brief, ({ simulated }) => simulated && simulated.l1_misses],
    ["Last-level misses", brief, ({ simulated }) => simulated && simulated.ll_misses],
    ["Allocations", brief, (costs) => costs.allocations],
    ["Allocated", bytes, (costs) => costs.allocated_bytes],
    ["Peak", bytes, (costs) => costs.peak_bytes],
    ["Requested", bytes, (costs) => costs.requested_bytes],
    ["Held", bytes, (costs) => costs.held_bytes],
    ["Peak RSS", bytes, (costs) => costs.peak_rss_bytes],
    ["Page faults", count, (costs) => costs.page_faults],
    ["Sweeping", time, (costs) => costs.sweep_ns],
  ];
}

/**
 * A table with a row for each strategy; false if none of its figures was measured.
 * @param {string} name @param {Strategy[]} rows @param {(Column<Strategy> | false)[]} figures
 */
function strategyTable(name, rows, figures) {
  /** @param {Strategy} row */
  const show = (row) => h("span", "keyed", seriesKey(row.ink), row.name);
  const known = figures.filter((column) =>
    column && rows.some((row) => column.value(row) !== undefined));
  const columns = [{ ...textColumn("Strategy", (row) => row.name, "name whole"), show }, ...known];
  return known.length > 0 && table({ name, rows, columns, limit: rows.length });
}

/** @param {Strategy[]} rows @param {string} baseline */
function timeTable(rows, baseline) {
  const hasControl = rows.some((row) => row.against_control);
  /** @param {Strategy} row @returns {Partial<Ratio>} */
  const ratio = (row) => (row.name !== baseline && row.time) || {};
  const reach = whiskerReach(rows.map((row) => row.time));
  /**
   * @param {string} title @param {(row: Strategy) => Ratio | undefined} of @param {string} style
   */
  const against = (title, of, style) => ({
    title, style,
    value: (/** @type {Strategy} */ row) => (of(row) || {}).ratio,
    show: (/** @type {Strategy} */ row) => {
      const own = of(row);
      return own ? h("span", { title: intervalText(own) }, `${signed(percent, own.ratio - 1)} `,
        clockVerdict(own)) : "–";
    },
  });
  /** @param {Strategy} row */
  const plot = (row) => row.name !== baseline && row.time && whisker(row.time, reach);
  return strategyTable("times", rows, [
    numberColumn("Time", time, (row) => row.time_ns),
    numberColumn(`Against ${baseline}`, (value) => signed(percent, value - 1),
      (row) => ratio(row).ratio, hasControl ? "minor" : ""),
    { title: "95% interval", value: (row) => ratio(row).low, style: "minor",
      show: (row) => intervalText(ratio(row)) },
    { title: "Plot", value: (row) => ratio(row).ratio, show: plot, style: "minor" },
    against("Against control", (row) => row.against_control, "wrap"),
    against("Against malloc", (row) => row.against_malloc, "minor"),
  ]);
}

/** @param {Strategy[]} rows */
function timeAgainstMemory(rows) {
  /** @type {[string, (row: Strategy) => Measure][]} */
  const all = [
    ["Peak bytes and table, summed", ({ peak_bytes: peak, table_bytes: handles = 0 }) =>
      peak && peak + handles],
    ["Held for nodes, summed", (row) => row.held_bytes],
    ["Peak RSS", (row) => row.peak_rss_bytes],
  ];
  const measures = all.filter(([, value]) => rows.some(value));
  /** @param {typeof all[0]} measure */
  const draw = ([title, value]) => plotFigure({
    label: "Time against memory", height: 320, namesPoints: true,
    x: { title, unit: bytes, isBytes: true },
    y: { title: "Warm CPU time", unit: time },
    series: rows.map((row) => ({ ...row, points: [
      { x: Number(value(row)), y: Number(row.time_ns), low: row.low_ns, high: row.high_ns }] })),
  }) || "";
  if (!measures.length) return false;
  const frame = h("div", "", draw(measures[0]));
  const chooser = menu("Memory", measures.map(([title], i) => [`${i}`, title]),
    (index) => frame.replaceChildren(draw(measures[Number(index)])));
  return h("div", "", h("div", "controls", chooser.element), frame);
}

/**
 * A row for each pass and a column for each strategy, each cell against the control's.
 * @param {Strategy[]} strategies @param {Strategy} reference @param {PassFigure} figure
 */
function passMatrix(strategies, reference, [, unit, figure]) {
  /** @param {Strategy} strategy @param {string} pass */
  const value = ({ passes = [] }, pass) => figure(passes.find(({ name }) => name === pass) || {});
  const names = strategies.flatMap(({ passes = [] }) => passes.map(({ name }) => name));
  const rows = [...new Set(names)];
  /** @param {Strategy} strategy @returns {Column<string>} */
  const column = (strategy) => ({
    title: strategy.name,
    value: (pass) => value(strategy, pass),
    style: strategy === reference ? "reference" : "",
    show: (pass) => {
      const [own, base] = [value(strategy, pass), value(reference, pass)];
      const change = typeof own === "number" && base ? own / base - 1 : 0;
      const size = Math.round(100 * Math.abs(change));
      const tone = size < 5 ? "same" : change > 0 ? "worse" : "better";
      const text = change >= 1 ? factor(change + 1) : `${size}%`;
      return h("span", "stacked", measured(unit, own), strategy !== reference &&
        h("span", tone, size ? `${change > 0 ? "▲" : "▼"} ${text}` : base ? "same" : "–"));
    },
  });
  const columns = [textColumn("Pass", (/** @type {string} */ pass) => pass, "name whole"),
    ...[reference, ...strategies.filter((other) => other !== reference)].map(column)];
  return table({ name: "passes", rows, columns, sortBy: reference.name, limit: 8 });
}

/** @param {Strategy[]} rows */
function strategyPassSection(rows) {
  const figures = passFigures().filter(([, , figure]) =>
    rows.some(({ passes = [] }) => passes.some(figure)));
  if (!figures.length) return false;
  const reference = rows.find(({ name }) => name === CONTROL) || rows[0];
  const frame = h("div", "", passMatrix(rows, reference, figures[0]));
  const chooser = menu("Figure", figures.map(([title], i) => [`${i}`, title]), (index) =>
    frame.replaceChildren(passMatrix(rows, reference, figures[Number(index)])));
  return section("By pass", `Each against ${reference.name}. Times of single passes are noisy.`,
    h("div", "controls", chooser.element), frame);
}

/** @param {Strategy[]} rows */
function memoryTable(rows) {
  const most = largest(rows, (row) => row.held_bytes);
  /** @param {Strategy} row */
  const bars = ({ requested_bytes: asked = 0, held_bytes: held = 0 }) => {
    const [outer, inner] = [h("i", "held"), h("i", "asked")];
    outer.style.width = `${(100 * held) / most}%`;
    inner.style.width = `${(100 * Math.min(asked, held)) / most}%`;
    return h("span", "nested", outer, inner);
  };
  return strategyTable("memory figures", rows, [
    numberColumn("Requested", bytes, (row) => row.requested_bytes, "minor"),
    numberColumn("Held", bytes, (row) => row.held_bytes),
    most > 0 && { title: "Requested in held", value: (row) => row.held_bytes, show: bars,
      style: "text wide" },
    numberColumn("Overhead", (value) => signed(percent, value), (row) => (row.held_bytes &&
      row.requested_bytes ? row.held_bytes / row.requested_bytes - 1 : undefined), "minor"),
    numberColumn("Peak RSS", bytes, (row) => row.peak_rss_bytes, "minor"),
    numberColumn("Page faults", count, (row) => row.page_faults, "minor"),
  ]);
}

/** @param {Strategy[]} rows */
function workTable(rows) {
  return strategyTable("counts", rows, [
    barColumn("Instructions", brief, (row) => row.instructions, rows),
    numberColumn("L1 misses", brief, ({ simulated }) => simulated && simulated.l1_misses, "minor"),
    numberColumn("Last-level misses", brief, ({ simulated }) => simulated && simulated.ll_misses,
      "minor"),
    numberColumn("Allocations", brief, (row) => row.allocations, "minor"),
    numberColumn("Sweeping", time, (row) => row.sweep_ns),
    numberColumn("Teardown", time, (row) => row.teardown_ns),
  ]);
}

/** @param {Strategy[]} rows */
function streamEvidence(rows) {
  /** @param {string} title @param {"rss_bytes" | "held_bytes"} key */
  const draw = (title, key) => plotFigure({
    label: `${title} along the stream`,
    x: { title: "Compiles", unit: count, fromZero: true },
    y: { title, unit: bytes, isBytes: true, fromZero: true },
    series: rows.map(({ name, ink, stream }) => ({ name, ink, points: (stream ? stream.points : [])
      .map((point) => ({ x: point.compiles, y: Number(point[key]) })) })),
  });
  /** @param {Strategy} row */
  const verdict = ({ stream }) => stream &&
    (stream.creeps ? h("span", "worse", "▲ creeps") : h("span", "same", "steady"));
  const figures = strategyTable("streams", rows, [
    numberColumn("Compiles", count, ({ stream }) => stream && stream.compiles, "minor"),
    numberColumn("Creep", (value) => signed(bytes, value),
      ({ stream }) => stream && stream.creep_bytes),
    { title: "Verdict", value: ({ stream }) => stream && stream.creep_bytes, show: verdict,
      style: "" },
  ]);
  return figures && h("div", "",
    h("div", "columns", draw("Resident", "rss_bytes"), draw("Held by the allocator", "held_bytes")),
    seriesLegend(rows), figures);
}

/** @param {Strategy[]} rows */
function coldTable(rows) {
  return strategyTable("cold compiles", rows, [
    barColumn("Time", time, ({ cold }) => cold && cold.time_ns, rows),
    numberColumn("Page faults", count, ({ cold }) => cold && cold.page_faults),
    numberColumn("Peak RSS", bytes, ({ cold }) => cold && cold.peak_rss_bytes, "minor"),
  ]);
}

/** @param {Strategy[]} rows */
function threadTable(rows) {
  return strategyTable("threaded runs", rows, [
    barColumn("Speed-up", factor, ({ threads }) => threads && threads.speedup, rows),
    numberColumn("CPU a compile", factor, ({ threads }) => threads && threads.cpu_ratio),
    numberColumn("Peak RSS", bytes, ({ threads }) => threads && threads.peak_rss_bytes, "minor"),
  ]);
}

/** @param {Strategy[]} rows */
function proofTable(rows) {
  return strategyTable("proofs", rows, [
    textColumn("Served by", ({ proof, library }) => (proof && proof.text) || library || "–", ""),
    textColumn("Output", (row) => (row.output_sha256 || "–").slice(0, 12), "name whole minor"),
  ]);
}

/** @param {Winner} winner @param {string} race */
function winnerClause({ names }, race) {
  const others = names.slice(0, -1).join(", ");
  return `${others && `${others} and `}${names[names.length - 1]} ` +
    `${others ? "tie" : "wins"} on ${race}`;
}

/**
 * Who wins, then by how much and how surely, and then the other conclusions.
 * @param {AllocatorReport} report
 */
function allocatorBanner({ verdict, summary, conclusions = [], winners = {}, strategies }) {
  const races = ["time", "memory"].flatMap((race) => {
    const winner = (winners.overall || {})[race];
    return winner && winner.names.length ? { ...winner, race } : [];
  });
  const headline = races.map((winner) => winnerClause(winner, winner.race)).join("; ") || summary;
  const main = races.map(({ text }) => text);
  const rest = main.length ? conclusions.filter((text) => !main.includes(text)) : [];
  /** @param {string} style @param {string[]} texts */
  const list = (style, texts) =>
    texts.length > 0 && h("ul", `sentences ${style}`, ...texts.map((text) => h("li", "", text)));
  const failures = strategies.filter(({ status }) => status !== "ok").map((row) =>
    h("li", "", h("span", "tag", row.status), h("span", "", `${row.name}: ${row.message || ""}`)));
  /** @type {[Tone, string]} */
  const badge = verdict === "fail" ? ["bad", "Fail"] : ["plain", "Allocators"];
  return banner(...badge, headline, list("", main), list("note", rest),
    failures.length > 0 && h("ul", "findings", ...failures));
}

/** @param {AllocatorReport} report */
function allocatorsView(report) {
  const { baseline, samples = {}, shaders = [] } = report;
  let inks = 0;
  const rows = report.strategies.filter(({ status }) => status === "ok").map((row) => ({
    ...row,
    ink: row.name === CONTROL ? { index: -1, isHollow: true, isDashed: true } : { index: inks++ },
  }));
  /** @param {string} title @param {string} note @param {Child[]} parts */
  const part = (title, note, ...parts) => parts.some(Boolean) && section(title, note, ...parts);
  /** @param {string} key */
  const sample = (key) => (samples[key] ? ` ${plural(samples[key], "shader")} ${key}.` : "");
  const hasControl = rows.some(({ name }) => name === CONTROL);
  return h("div", "", allocatorBanner(report),
    part("Time against memory", "Lower left is better. Whiskers are 95% intervals." +
      sample("timed"), timeAgainstMemory(rows), timeTable(rows, baseline),
    hasControl && h("p", "note", "The control is the arena called through the table, as every " +
      "other allocator is: what separates it from the arena is the table's own cost.")),
    part("Requested against held", "At each shader's peak, summed. Solid is what the nodes asked " +
      "for; hatched is what the allocator held beyond that.", memoryTable(rows)),
    strategyPassSection(rows),
    part("Work", `Counts are exact, and cache misses simulated.${sample("counted")}`,
      workTable(rows)),
    part("A long stream", "One process, compile after compile.", streamEvidence(rows)),
    h("div", "columns sections",
      part("One cold compile", "The first in a new process.", coldTable(rows)),
      part("Threads", `${samples.threads || "Several"} against one.`, threadTable(rows))),
    part("Proof", "Who served the nodes, and the hash of all output.", proofTable(rows)),
    shaderListSection("Shaders not measured", shaders.filter(({ status }) => status !== "ok")),
    provenanceSection(report));
}

defineView("sinter-allocators", { title: () => "Allocators", draw: allocatorsView });
