// The view of a history: the latest regression, the chart, and the events behind its marks.
import { costTable, culpritTiles, passTable, trendColumn } from "./changes.js";
import { historyChart, sparkline } from "./chart.js";
import { findingList } from "./comparison.js";
import { banner, button, defineView, h, menu, section, tile } from "./dom.js";
import { brief, bytes, count, day, plural, rise, shortCommit, time, trend } from "./format.js";
import { wantsMore } from "./format.js";
import { numberColumn, Table, table, textColumn } from "./table.js";

/** @param {Point} point @param {string} metric @param {string} pass empty for the whole compile */
function valueAt(point, metric, pass) {
  if (metric === "shaders") return point.shaders;
  if (metric.startsWith("code:")) return (point.code || {})[metric.slice("code:".length)];
  if (metric.startsWith("struct:")) return (point.structs || {})[metric.slice("struct:".length)];
  const costs = pass ? (point.passes || []).find(({ name }) => name === pass) : point;
  if (!costs) return undefined;
  return metric === "peak" ? costs.peak_bytes : metric === "time" ? costs.time_ns
    : costs.instructions;
}

/** @param {string} metric */
function unitOf(metric) {
  return metric === "peak" ? bytes : metric === "time" ? time
    : metric === "instructions" ? brief : count;
}

/**
 * The first and the last value that was measured.
 * @param {Measure[]} values
 */
function ends(values) {
  const known = /** @type {number[]} */ (values.filter((value) => typeof value === "number"));
  return known.length ? { base: known[0], new: known[known.length - 1] } : undefined;
}

/** @param {Point[]} points @param {(point: Point) => string[]} names */
function allNames(points, names) {
  return [...new Set(points.flatMap(names))];
}

/**
 * Whether an event is marked on the chart of this metric and pass.
 * @param {HistoryEvent} event @param {string} metric @param {string} pass
 */
function belongs(event, metric, pass) {
  const own = event.metric.startsWith("pass:") ? "instructions" : event.metric;
  return own === metric && (!pass || event.pass === pass || event.metric === `pass:${pass}`);
}

/**
 * A step after commits that were not measured may be the doing of any of them.
 * @param {HistoryEvent} event
 */
function spanOf({ commits, from, to }) {
  return commits || to - from;
}

/** @param {Series} series @param {HistoryEvent} event */
function commitsOf({ points }, event) {
  const last = shortCommit(points[event.to].commit);
  return spanOf(event) === 1 ? last : `${shortCommit(points[event.from].commit)}..${last}`;
}

/** @param {Series} series @param {HistoryEvent} event */
function subjectOf({ points }, event) {
  if (spanOf(event) === 1) return points[event.to].subject;
  return `${event.kind === "step" ? "within" : "over"} ${plural(spanOf(event), "commit")}`;
}

/** @param {Series} series @param {HistoryEvent} event */
function comparisonOf({ comparisons = [] }, { from, to }) {
  return comparisons.find((target) => target.from === from && target.to === to);
}

/**
 * The newest regression that still stands, or else the newest of all.
 * @param {Series} series
 */
function latestRegression(series) {
  const rises = series.events.filter(({ regression }) => regression);
  rises.sort((a, b) => b.to - a.to || b.kind.localeCompare(a.kind));
  return rises.find((event) => !isUndone(series, event)) || rises.shift();
}

/**
 * Whether the newest commit is back where the series was before the event.
 * @param {Series} series @param {HistoryEvent} event
 */
function isUndone({ points }, event) {
  const pass = event.metric.startsWith("pass:") ? event.metric.slice("pass:".length) : "";
  const now = ends(points.map((point) => valueAt(point, event.metric, pass)));
  return now !== undefined && (now.new - event.base) * rise(event) <= 0;
}

/** @param {Series} series @param {HistoryEvent} event */
function eventCulprit(series, event) {
  const target = comparisonOf(series, event);
  const chain = target && belongs(event, "instructions", "") ? culpritTiles(target) : [];
  return h("dl", "culprit",
    tile(spanOf(event) === 1 ? "Commit" : "Commits", commitsOf(series, event),
      subjectOf(series, event)),
    ...(chain.length ? chain : [event.pass && tile("Pass", event.pass)]));
}

/** @param {Series} series @param {HistoryEvent} event */
function eventDetail(series, event) {
  const target = comparisonOf(series, event);
  const [base, next] = [event.from, event.to].map((i) => series.points[i].commit.slice(0, 12));
  return h("div", "",
    h("p", "", event.text),
    target && findingList(target),
    target && event.metric === "peak" && costTable(target),
    target && target.instructions && belongs(event, "instructions", "") && passTable(target),
    h("p", "note", "For everything: ", h("code", "", `sinter-bench compare ${base} ${next}`)));
}

/** @param {Series} series */
function eventTable(series) {
  return new Table({
    name: "events",
    rows: [...series.events].sort((a, b) => b.to - a.to),
    columns: [
      textColumn("Commit", (event) => commitsOf(series, event)),
      textColumn("Kind", (event) => event.kind, ""),
      textColumn("Metric", (event) => event.metric, "name minor"),
      trendColumn("Change", (event) => ({ ...event, wanted: wantsMore(event.metric) })),
      textColumn("Pass", (event) => event.pass || ""),
      textColumn("Subject", (event) => subjectOf(series, event), "minor"),
    ],
    detail: (event) => eventDetail(series, event),
  });
}

/** @param {Point[]} points @param {string[]} passes @param {(pass: string) => void} choose */
function passTrends(points, passes, choose) {
  const rows = passes.map((name) => {
    const values = points.map((point) => valueAt(point, "instructions", name));
    const peak = ends(points.map((point) => valueAt(point, "peak", name)));
    return { name, values, counts: ends(values), peak };
  });
  /** @type {Column<typeof rows[0]>[]} */
  const columns = [
    { ...textColumn("Pass", (/** @type {{name: string}} */ row) => row.name),
      show: ({ name }) => button("link", () => choose(name), name) },
    { title: "History", value: ({ counts }) => counts && rise(counts),
      show: ({ values }) => sparkline(values), style: "minor" },
    numberColumn("Instructions", count, ({ counts }) => counts && counts.new),
    trendColumn("Change", ({ counts }) => counts),
    numberColumn("Peak", bytes, ({ peak }) => peak && peak.new, "minor"),
    trendColumn("Δ peak", ({ peak }) => peak, "minor"),
  ];
  return table({ name: "passes", rows, columns, sortBy: "History", limit: 40 });
}

/** @param {Point[]} points */
function commitTable(points) {
  /** @param {Point} point */
  const subject = (point) => (point.status === "ok" ? "" : "✕ does not build: ") + point.subject;
  return table({
    name: "commits",
    rows: [...points].reverse(),
    columns: [
      textColumn("Commit", (point) => shortCommit(point.commit), "name whole"),
      textColumn("Date", (point) => day(point.time), "minor whole"),
      textColumn("Subject", subject, ""),
      numberColumn("Instructions", count, (point) => point.instructions, "minor"),
      trendColumn("Change", (point) => point.change),
      numberColumn("Peak", bytes, (point) => point.peak_bytes, "minor"),
    ],
  });
}

/**
 * The chart with its menus.
 * @param {Series} series @param {string[]} passes @param {(event: HistoryEvent) => void} open
 */
function chartPanel({ points, events }, passes, open) {
  const code = allNames(points, (point) => Object.keys(point.code || {}));
  const structs = allNames(points, (point) => Object.keys(point.structs || {}));
  const metrics = [["instructions", "Instructions"], ["peak", "Peak memory"], ["time", "CPU time"],
    ["shaders", "Shaders compiled"],
    ...code.map((name) => [`code:${name}`, `Code: ${name}`]),
    ...structs.map((name) => [`struct:${name}`, `Size of ${name}`]),
  ].filter(([name]) => points.some((point) => typeof valueAt(point, name, "") === "number"));
  const place = h("div", "");
  const draw = () => {
    const chosen = metric.select.value;
    pass.select.disabled = chosen !== "instructions" && chosen !== "peak";
    if (pass.select.disabled) pass.select.value = "";
    place.replaceChildren(historyChart({
      points,
      metric: pass.select.value ? `pass:${pass.select.value}` : chosen,
      values: points.map((point) => valueAt(point, chosen, pass.select.value)),
      unit: unitOf(chosen),
      events: events.filter((event) => belongs(event, chosen, pass.select.value)),
      open,
    }));
  };
  const metric = menu("Metric", metrics, draw);
  const pass = menu("Pass", [["", "All passes"], ...passes.map((name) => [name, name])], draw);
  const element = section("History", "", h("div", "controls", metric.element, pass.element), place);
  /** @param {string} name @param {string} passName */
  const show = (name, passName) => {
    metric.select.selectedIndex = Math.max(0, metrics.findIndex(([key]) => key === name));
    pass.select.value = passName;
    draw();
  };
  return { element, show };
}

/** @param {Series} series */
function seriesView(series) {
  const { points, events } = series;
  const worst = latestRegression(series);
  const undone = worst && isUndone(series, worst);
  const passes = allNames(points, (point) => (point.passes || []).map(({ name }) => name));
  const list = eventTable(series);
  const chart = chartPanel(series, passes, (event) => list.reveal(event));
  chart.show(worst ? worst.metric : "instructions", "");
  const moves = points.flatMap(({ change }) => change ? [change.new / change.base] : []);
  const overall = { base: 1, new: Number(moves.reduce((a, b) => a * b, 1).toFixed(12)) };
  const about = h("p", "note", `${plural(points.length, "commit")} · ${series.description}`,
    moves.length > 0 && h("span", "", " · instructions overall ", trend(overall)));
  const calm = points.length > 1 ? "No step up and no creep." : "One commit: nothing to compare.";
  return h("div", "",
    worst
      ? banner(undone ? "plain" : "bad", undone ? "Regression, since undone" : "Latest regression",
        worst.text, about, eventCulprit(series, worst))
      : banner("good", "Steady", calm, about),
    chart.element,
    events.length > 0 && section("Steps and creep",
      "Newest first. Open one for the comparison of its two commits.", list.element),
    section("Passes", "The newest commit against the first.", passTrends(points, passes, (pass) => {
      chart.show("instructions", pass);
      chart.element.scrollIntoView();
    })),
    section("Commits", "", commitTable(points)));
}

/** @param {Timeline} history */
function historyView({ series, newest = 0 }) {
  if (!series.length) return banner("plain", "History", "No commit has been tracked yet.");
  const content = h("div", "", seriesView(series[newest]));
  const chooser = menu("Series", series.map(({ description }, i) => [`${i}`, description]),
    (index) => content.replaceChildren(seriesView(series[Number(index)])));
  chooser.select.value = `${newest}`;
  return h("div", "", series.length > 1 && h("div", "controls", chooser.element), content);
}

defineView("sinter-history", { title: () => "History", draw: historyView });
