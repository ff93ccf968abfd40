// Plots of figures against figures. A series is told by its mark's shape as well as its colour,
// and every plot is drawn for the width that it has.
import { ticks } from "./chart.js";
import { h, responsive, svg } from "./dom.js";

const PLOT = { left: 62, right: 14, top: 24, bottom: 40 };
const LABEL = { letter: 6.8, height: 14 };
const SHAPES = [
  "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0 -8 0", "m-3.6 -3.6h7.2v7.2h-7.2z", "m0 -5l4.8 8.5h-9.6z",
  "m0 -5.2l5.2 5.2l-5.2 5.2l-5.2 -5.2z", "m0 5l4.8 -8.5h-9.6z",
  "m-1.6 -5h3.2v3.4h3.4v3.2h-3.4v3.4h-3.2v-3.4h-3.4v-3.2h3.4z", "m5 0l-8.5 4.8v-9.6z",
  "m-5 0l8.5 4.8v-9.6z", "m-4.5 -4.5h9l-9 9h9z",
];
const COLOURS = 8;

/** @param {Ink} ink */
function inkClass({ index, isHollow, isDashed }) {
  const colour = index < 0 ? "neutral" : `ink${index % COLOURS}`;
  return `series ${colour}${isHollow ? " hollow" : ""}${isDashed ? " dashed" : ""}`;
}

/** @param {Ink} ink @param {number} x @param {number} y @param {string} [title] */
function seriesMark({ index }, x, y, title) {
  const d = `M${x} ${y}${SHAPES[Math.max(0, index) % SHAPES.length]}`;
  return svg("path", { class: "mark", d }, title && svg("title", {}, title));
}

/** @param {Ink} ink */
export function seriesKey(ink, withLine = false) {
  const width = withLine ? 30 : 12;
  return svg("svg", { class: inkClass(ink), width, height: 12, "aria-hidden": "true" },
    withLine && svg("path", { class: "trace", d: "M0 6h30" }), seriesMark(ink, width / 2, 6));
}

/** @param {{name: string, ink: Ink}[]} series */
export function seriesLegend(series) {
  return h("p", "legend note",
    ...series.map(({ name, ink }) => h("span", "", seriesKey(ink, true), " ", name)));
}

/**
 * Round values in a unit that steps by 1,024.
 * @param {number} low @param {number} high
 */
function byteTicks(low, high) {
  const unit = 1024 ** Math.max(0, Math.floor(Math.log2(high - low) / 10 - 0.3));
  return ticks(low / unit, high / unit).map((value) => value * unit);
}

/** @param {number} low @param {number} high @param {boolean} isBytes */
function logTicks(low, high, isBytes) {
  const all = isBytes ? Array.from({ length: 24 }, (_, i) => 4 ** i)
    : Array.from({ length: 48 }, (_, i) => [1, 2, 5][i % 3] * 10 ** (Math.floor(i / 3) - 3));
  return all.filter((value) => value >= low && value <= high);
}

/**
 * Maps `values` onto the pixels from `start` to `end`, with ticks at least `pitch` apart.
 * @param {Axis} axis @param {number[]} values
 * @param {number} start @param {number} end @param {number} pitch
 */
function fitAxis({ isLog, isBytes = false, fromZero }, values, start, end, pitch) {
  /** @type {Scale} */
  const warp = (value) => (isLog ? Math.log(value) : value);
  const [least, most] = [Math.min(...values), Math.max(...values)].map(warp);
  const margin = isLog ? Math.max(0.06 * (most - least), most - least < 1.2 ? 0.5 : 0)
    : Math.max(0.08 * (most - least), (most - least < most / 50 ? most / 50 : 0), 1);
  const low = fromZero ? 0 : Math.max(isLog ? -Infinity : 0, least - margin);
  const high = most + margin;
  /** @type {Scale} */
  const at = (value) => start + ((end - start) * (warp(value) - low)) / (high - low);
  const all = isLog ? logTicks(Math.exp(low), Math.exp(high), isBytes)
    : (isBytes ? byteTicks : ticks)(low, high);
  const every = Math.ceil((all.length * pitch) / Math.abs(end - start));
  return { at, marks: all.filter((_, i) => i % every === 0) };
}

/**
 * Puts each name beside its point, in the first place that covers no other name and no point.
 * @param {{name: string, x: number, y: number}[]} points @param {number} width
 */
function pointLabels(points, width) {
  const taken = points.map(({ x, y }) => ({ x: x - 6, y, width: 12 }));
  return points.map(({ name, x, y }) => {
    const length = LABEL.letter * name.length;
    const places = [-1, 1, -2, 2, -3, 3, -4, 4, -5].flatMap((step) =>
      [x + 9, x - 9 - length].map((left) => ({ x: left, y: y + step * 13, width: length })));
    const place = places.find((box) => box.x > PLOT.left && box.x + length < width && box.y > 20 &&
      taken.every((other) => Math.abs(other.y - box.y) >= LABEL.height - 2 ||
        other.x > box.x + length || other.x + other.width < box.x)) || places[0];
    taken.push(place);
    const isRight = place.x > x;
    const near = isRight ? x + 9 : x - 9;
    return svg("g", {},
      Math.abs(place.y - y) > 14 &&
        svg("path", { class: "leader", d: `M${x} ${y}L${near} ${place.y}` }),
      svg("text", { class: "named", x: near, y: place.y + 4,
        "text-anchor": isRight ? "start" : "end" }, name));
  });
}

/** @param {PlotSeries} series @param {Figure} figure @param {Scale} x @param {Scale} y */
function seriesShapes({ name, ink, points }, figure, x, y) {
  const trace = points.map((point, i) => `${i ? "L" : "M"}${x(point.x)} ${y(point.y)}`).join("");
  const whiskers = points.map(({ x: across, low, high }) => (low === undefined ||
    high === undefined ? "" : `M${x(across) - 3} ${y(low)}h6m-3 0V${y(high)}m-3 0h6`)).join("");
  const every = Math.ceil(points.length / 6);
  // Marks of different series are staggered, so that lines which coincide show them all.
  const marked = points.filter((_, i) => (i + ink.index + 1) % every === 0);
  return svg("g", { class: inkClass(ink) },
    svg("path", { class: "trace", d: trace }), svg("path", { class: "interval", d: whiskers }),
    ...marked.map((point) => seriesMark(ink, x(point.x), y(point.y),
      `${name}: ${figure.y.unit(point.y)} at ${figure.x.unit(point.x)}`)));
}

/** @param {Figure} figure @param {number} width */
function drawFigure(figure, width) {
  const { height = 260, guides = [], series } = figure;
  const [floor, right] = [height - PLOT.bottom, width - PLOT.right];
  const points = series.flatMap((one) => one.points);
  const across = fitAxis(figure.x, [...points.map(({ x }) => x), ...guides.map(({ x }) => x)],
    PLOT.left, right, 62);
  const down = fitAxis(figure.y, points.flatMap(({ y, low = y, high = y }) => [y, low, high]),
    floor, PLOT.top, 24);
  const [x, y] = [across.at, down.at];
  /** @param {Axis} axis @param {number} value */
  const tickText = ({ unit }, value) => unit(value, 4).replace(/[\d.]+(?= )/, (n) => `${+n}`);
  const rules = down.marks.flatMap((value) => [
    svg("path", { class: "rule", d: `M${PLOT.left} ${y(value)}H${right}` }),
    svg("text", { x: PLOT.left - 6, y: y(value) + 4, "text-anchor": "end" },
      tickText(figure.y, value))]);
  const scale = across.marks.filter((value) => x(value) < width - 22).flatMap((value) => [
    svg("path", { class: "leader", d: `M${x(value)} ${floor}v4` }),
    svg("text", { x: x(value), y: floor + 17, "text-anchor": "middle" },
      tickText(figure.x, value))]);
  const lines = guides.flatMap((guide) => [
    svg("path", { class: "guide", d: `M${x(guide.x)} ${PLOT.top - 2}V${floor}` }),
    svg("text", { class: "named", x: x(guide.x), y: PLOT.top - 7, "text-anchor": "middle" },
      guide.name)]);
  const named = figure.namesPoints ? series.map(({ name, points: [first] }) =>
    ({ name, x: x(first.x), y: y(first.y) })) : [];
  return svg("svg", { width, height, role: "img", "aria-label": figure.label }, ...rules, ...scale,
    svg("path", { class: "leader", d: `M${PLOT.left} ${floor}H${right}` }), ...lines,
    svg("text", { x: (PLOT.left + right) / 2, y: height - 5, "text-anchor": "middle" },
      figure.x.title),
    svg("text", { x: 0, y: 12 }, figure.y.title),
    ...series.map((one) => seriesShapes(one, figure, x, y)), ...pointLabels(named, width));
}

/**
 * Leaves out the points that lack a figure, or that its axes cannot show; false if none is left.
 * @param {Figure} figure
 */
export function plotFigure(figure) {
  /** @param {Axis} axis @param {number} value */
  const fits = ({ isLog }, value) => Number.isFinite(value) && (!isLog || value > 0);
  const series = figure.series.map((one) => ({
    ...one, points: one.points.filter(({ x, y }) => fits(figure.x, x) && fits(figure.y, y)),
  })).filter(({ points }) => points.length);
  return series.length > 0 &&
    responsive("plot", (width) => drawFigure({ ...figure, series }, width));
}
