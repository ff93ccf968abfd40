// A metric over commits, as a staircase: a value holds until a commit changes it.
import { h, svg } from "./dom.js";
import { day, shortCommit, trend, wantsMore } from "./format.js";

const CHART = { height: 280, left: 76, right: 16, top: 26, bottom: 44 };

/** @param {Measure[]} values @returns {number[]} a range that is never empty */
function extent(values) {
  const known = /** @type {number[]} */ (values.filter((value) => typeof value === "number"));
  if (!known.length) return [0, 1];
  const low = known.reduce((a, b) => Math.min(a, b));
  const high = known.reduce((a, b) => Math.max(a, b));
  // The floor keeps a change of a few instructions from filling the chart.
  const margin = Math.max((high - low) * 0.1, high * 0.001, 1);
  return [Math.max(0, low - margin), high + margin];
}

/**
 * Round values within a range.
 * @param {number} low @param {number} high
 */
export function ticks(low, high) {
  const power = 10 ** Math.floor(Math.log10((high - low) / 5));
  const step = Math.max(1, power * ([1, 2, 5].find((n) => 6 * n * power > high - low) || 10));
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, i) => (first + i) * step);
}

/** @param {Measure[]} values @param {Scale} x @param {Scale} y */
function staircase(values, x, y) {
  let path = "";
  values.forEach((value, i) => {
    if (typeof value !== "number") return;
    const [across, down] = [x(i).toFixed(1), y(value).toFixed(1)];
    path += path ? `H${across}V${down}` : `M${across} ${down}h0`;
  });
  return path;
}

/**
 * The nearest earlier value that was measured.
 * @param {Measure[]} values @param {number} index
 */
function valueBefore(values, index) {
  let earlier = index - 1;
  while (earlier >= 0 && typeof values[earlier] !== "number") earlier--;
  return values[earlier];
}

/** @param {Measure[]} values */
export function sparkline(values) {
  const [low, high] = extent(values);
  const d = staircase(values, (i) => 2 + (176 * i) / Math.max(1, values.length - 1),
    (value) => 19 - (18 * (value - low)) / (high - low));
  const shape = { class: "spark", width: 180, height: 20, "aria-hidden": "true" };
  return svg("svg", shape, svg("path", { class: "line", d }));
}

/** @param {Plot} plot @param {number} width @param {Scale} x @param {Scale} y */
function axes({ points, values, unit }, width, x, y) {
  const [low, high] = extent(values);
  const digits = Math.min(7, Math.max(3, Math.ceil(Math.log10(high / (high - low))) + 2));
  const rules = ticks(low, high).flatMap((value) => [
    svg("path", { class: "rule", d: `M${CHART.left} ${y(value)}H${width - CHART.right}` }),
    svg("text", { x: CHART.left - 8, y: y(value) + 4, "text-anchor": "end" }, unit(value, digits)),
  ]);
  const every = Math.ceil(points.length / Math.max(1, Math.floor((width - CHART.left) / 110)));
  const labels = points.flatMap((point, i) => {
    if (i % every || x(i) > width - 36) return [];
    const place = { x: x(i), "text-anchor": "middle" };
    return [svg("text", { ...place, y: CHART.height - 20 }, shortCommit(point.commit)),
      svg("text", { ...place, y: CHART.height - 6 }, day(point.time))];
  });
  return svg("g", {}, ...rules, ...labels);
}

/**
 * A band for creep, and a triangle on a stem for a step. Events in the same place share a mark.
 * @param {Plot} plot @param {Scale} x
 */
function eventMarks({ events, open }, x) {
  const floor = CHART.height - CHART.bottom;
  /** @type {Map<string, HistoryEvent>} */
  const places = new Map();
  for (const event of events) {
    const place = `${event.kind} ${event.from} ${event.to}`;
    if (!places.has(place)) places.set(place, event);
  }
  // Bands go first, so that a step inside one can still be clicked.
  const marked = [...places.values()].sort((a, b) => a.kind.localeCompare(b.kind));
  return marked.map((event) => {
    const [from, to] = [x(event.from), x(event.to)];
    const up = event.new > event.base;
    const band = { x: from, y: CHART.top, width: to - from, height: floor - CHART.top };
    const shapes = event.kind === "creep"
      ? [svg("rect", band),
        to - from > 44 && svg("text", { x: from + 5, y: band.y + 14 }, "creep")]
      : [svg("path", { class: "stem", d: `M${to} 20V${floor}` }),
        svg("path", { d: up ? `M${to} 6l7 13h-14z` : `M${to} 19l7 -13h-14z` })];
    const mark = svg("g", { class: `${event.kind} ${event.regression ? "worse" : "better"}` },
      svg("title", {}, event.text), ...shapes);
    mark.addEventListener("click", () => open(event));
    return mark;
  });
}

/**
 * One commit in words.
 * @param {Plot} plot @param {number} index
 */
function describePoint({ points, values, unit, metric }, index) {
  const value = values[index];
  const base = valueBefore(values, index);
  const point = points[index];
  const change = metric === "instructions" ? point.change
    : typeof value === "number" && typeof base === "number" && { base, new: value };
  const absent = point.status === "ok" ? "not measured" : "does not build";
  return h("span", "",
    h("strong", "", typeof value === "number" ? unit(value, 5) : absent), " ",
    change && trend({ ...change, wanted: wantsMore(metric) }), " ",
    h("code", "", shortCommit(point.commit)), ` ${day(point.time)} · ${point.subject}`);
}

/** @param {Plot} plot @param {number} width @param {HTMLElement} readout */
function drawChart(plot, width, readout) {
  const { points, values } = plot;
  const [low, high] = extent(values);
  const floor = CHART.height - CHART.bottom;
  const pitch = (width - CHART.left - CHART.right) / points.length;
  /** @type {Scale} */
  const x = (i) => CHART.left + (i + 0.5) * pitch;
  /** @type {Scale} */
  const y = (value) => floor - ((floor - CHART.top) * (value - low)) / (high - low);
  const dots = points.map(({ status }, i) => {
    const value = values[i];
    const cross = `M${x(i) - 4} ${floor - 4}l8 8m0 -8l-8 8`;
    if (status !== "ok") return svg("path", { class: "broken", d: cross });
    if (typeof value !== "number" || pitch < 8) return false;
    return svg("circle", { cx: x(i), cy: y(value), r: 3 });
  });
  const cursor = svg("path", { class: "cursor" });
  const label = "History chart. Arrow keys move between commits.";
  const chart = svg("svg", { width, height: CHART.height, tabindex: 0, "aria-label": label },
    axes(plot, width, x, y), cursor, ...eventMarks(plot, x),
    svg("path", { class: "line", d: staircase(values, x, y) }),
    ...dots.filter(Boolean));
  let chosen = 0;
  /** @param {number} index */
  const choose = (index) => {
    chosen = Math.max(0, Math.min(points.length - 1, index));
    cursor.setAttribute("d", `M${x(chosen)} ${CHART.top}V${floor}`);
    readout.replaceChildren(describePoint(plot, chosen));
  };
  chart.addEventListener("pointermove", ({ clientX }) =>
    choose(Math.floor((clientX - chart.getBoundingClientRect().left - CHART.left) / pitch)));
  chart.addEventListener("keydown", (event) => {
    const move = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity }[event.key];
    if (!move) return;
    event.preventDefault();
    choose(chosen + move);
  });
  choose(Infinity);
  return chart;
}

/**
 * A chart that follows the width of its place.
 * @param {Plot} plot
 */
export function historyChart(plot) {
  const frame = h("div", "chart");
  const readout = h("p", { class: "readout", "aria-live": "polite" });
  new ResizeObserver(() => {
    if (frame.clientWidth) frame.replaceChildren(drawChart(plot, frame.clientWidth, readout));
  }).observe(frame);
  const wanted = wantsMore(plot.metric);
  const legend = h("p", "legend note",
    h("span", "", h("span", wanted ? "better" : "worse", "▲"), " step up"),
    h("span", "", h("span", wanted ? "worse" : "better", "▼"), " step down"),
    h("span", "", h("i", "swatch"), " creep"),
    h("span", "", "✕ does not build"),
    h("span", "", "The axis need not start at zero."));
  return h("div", "", readout, frame, legend);
}
