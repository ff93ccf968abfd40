// A struct as bytes on cache lines. All positions are in bits, so that bitfields need no special
// case. Members that overlap go into lanes, and lines in which nothing begins are folded.
import { button, h, responsive } from "./dom.js";
import { count, plural } from "./format.js";

const LINE_BYTES = 64;
const LINE_BITS = 8 * LINE_BYTES;
const FIRST_LINES = 12;
const MORE_LINES = 100;
const MOST_LANES = 8;
const FLEXIBLE_BITS = 64;
const GUTTER_PIXELS = 52;
const LETTER_PIXELS = 6.7;
const HEAT_FLOORS = [0, 0.02, 0.05, 0.1, 0.25];

/** @type {Record<string, string>} */
export const CHANGE_MARKS = {
  added: "+", removed: "−", resized: "↔", retyped: "≠", inside: "∗", moved: "→",
};

/** @param {Field} field @returns {Span} */
function fieldSpan(field) {
  const from = 8 * field.offset + (field.bit_offset || 0);
  const bits = field.is_flexible ? 0 : field.bit_size || 8 * field.size;
  return { kind: "field", name: field.name || "(unnamed)", from, to: from + bits, lane: 0, field };
}

/**
 * The bits from `from` to `to` that no field uses, with whole bytes apart from spare bits.
 * @param {string} kind @param {number} from @param {number} to @returns {Span[]}
 */
function gapSpans(kind, from, to) {
  const whole = Math.min(to, 8 * Math.ceil(from / 8));
  const rest = Math.max(whole, 8 * Math.floor(to / 8));
  return [{ kind: "bits", from, to: whole }, { kind, from: whole, to: rest },
    { kind: "bits", from: rest, to }]
    .filter((gap) => gap.to > gap.from)
    .map((gap) => ({ ...gap, name: gap.kind === "bits" ? "unused" : gap.kind, lane: 0 }));
}

/**
 * The fields and the gaps between them, in the order of memory.
 * @param {Layout} layout
 */
export function layoutSpans({ fields = [], size }) {
  /** @type {Span[]} */
  const spans = [];
  /** @type {number[]} */
  const laneEnds = [];
  let covered = 0;
  for (const span of fields.map(fieldSpan).sort((a, b) => a.from - b.from)) {
    spans.push(...gapSpans("hole", covered, span.from), span);
    covered = Math.max(covered, span.to);
    // A flexible array that starts in the padding goes below it.
    const isInPadding = span.field && span.field.is_flexible && span.from < 8 * size;
    const free = laneEnds.findIndex((end, lane) => end <= span.from && (lane > 0 || !isInPadding));
    span.lane = free >= 0 ? free : Math.min(laneEnds.length, MOST_LANES);
    laneEnds[span.lane] = span.to;
  }
  return spans.concat(fields.length ? gapSpans("padding", covered, 8 * size) : []);
}

/** @param {number} bits */
export function bitsText(bits) {
  return bits % 8 ? plural(bits, "bit") : `${count(bits / 8)} B`;
}

/**
 * As pahole writes it: the byte, then the bit within it.
 * @param {number} bit
 */
export function offsetText(bit) {
  return count(Math.floor(bit / 8)) + (bit % 8 ? `:${bit % 8}` : "");
}

/** @param {Span} span */
export function sizeText({ field, from, to }) {
  if (field && field.is_flexible) return "flexible";
  return field && field.bit_size ? plural(field.bit_size, "bit") : bitsText(to - from);
}

/**
 * From 1 to 5, or 0 for no access at all.
 * @param {number} share of the struct's accesses
 */
export function heatLevel(share) {
  // Rounded as the text is, so that equal figures have equal colours.
  const shown = Math.round(100 * share) / 100;
  return share > 0 ? HEAT_FLOORS.filter((floor) => shown >= floor).length : 0;
}

/** @param {number} share */
export function shareText(share) {
  return share > 0 && share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`;
}

/**
 * A flexible array takes no bytes, but is drawn as if it did.
 * @param {Span} span
 */
function drawnEnd({ field, from, to }) {
  return field && field.is_flexible ? from + FLEXIBLE_BITS : to;
}

/**
 * A box over those bits of `span` that lie within `frame`.
 * @param {HTMLElement} box @param {number} from @param {number} to @param {Bits} frame
 */
function placeBits(box, from, to, frame) {
  const [left, right] = [Math.max(from, frame.from), Math.min(to, frame.to)];
  box.style.left = `${(100 * (left - frame.from)) / (frame.to - frame.from)}%`;
  box.style.width = `${(100 * (right - left)) / (frame.to - frame.from)}%`;
  return box;
}

/**
 * The members and gaps of an embedded struct, as a strip along the bottom of its field.
 * @param {Span} span @param {Bits} shown @param {Drawing} drawing
 */
function innerStrip({ field, from, to }, shown, drawing) {
  const inner = field && field.embeds && drawing.find(field.embeds);
  const parts = inner && 8 * inner.size === to - from ? layoutSpans(inner) : [];
  return field && (field.embeds || field.is_base) && h("span", "inner", ...parts
    .filter((part) => !part.lane && from + part.to > shown.from && from + part.from < shown.to)
    .map((part) => placeBits(h("i", part.kind), from + part.from, from + part.to, shown)));
}

/**
 * A name that may break after an underscore.
 * @param {string} name
 */
function breakableLabel(name) {
  const parts = name.split(/(?<=[^_]_)/).flatMap((part) => [part, h("wbr", "")]);
  return h("span", "label", ...parts);
}

/** @param {Span} span @param {Bits} row @param {number} pixels @param {Drawing} drawing */
function spanBox(span, row, pixels, drawing) {
  const { field } = span;
  const { type, is_cold: isCold, is_flexible: isFlexible } = field || {};
  const shown = { from: Math.max(span.from, row.from), to: Math.min(drawnEnd(span), row.to) };
  const width = (pixels * (shown.to - shown.from)) / (row.to - row.from);
  const change = field && drawing.changes.get(field.name);
  const share = field && drawing.share(field);
  const heat = typeof share === "number" && shareText(share);
  const name = (span.from < row.from ? "… " : "") + span.name + (isFlexible ? "[]" : "");
  const longest = Math.max(...name.split("_").map((word) => word.length + 1));
  const isUpright = width < 48 && width < LETTER_PIXELS * longest - 4;
  const facts = [sizeText(span), heat, isCold && "cold"].filter(Boolean);
  const caption = (isUpright ? width >= 28 && heat : true) &&
    facts.slice(-Math.max(1, Math.floor(width / 40))).join(" · ");
  const classes = ["cell", span.kind, change, isUpright && "upright", isCold && "cold",
    isFlexible && "flexible", typeof share === "number" && `heat${heatLevel(share)}`];
  const title = [span.name, type, `at ${offsetText(span.from)}`, ...facts, change];
  const box = h("span",
    { class: classes.filter(Boolean).join(" "), title: title.filter(Boolean).join(" · ") },
    change && width >= 10 && h("span", "sign", CHANGE_MARKS[change]),
    width >= 10 && breakableLabel(name), caption && h("span", "caption", caption),
    innerStrip(span, shown, drawing));
  box.style.top = `calc(${span.lane} * var(--lane))`;
  return placeBits(box, shown.from, shown.to, row);
}

/**
 * The lines in which something begins, and the last. Of too many, those with a change come first.
 * @param {Span[]} spans @param {number} end @param {Drawing} drawing
 */
function notableLines(spans, end, { changes }) {
  /** @param {Span} span */
  const lineOf = (span) => Math.floor(span.from / LINE_BITS);
  /** @param {Span} span */
  const isEdited = ({ field }) => field && (changes.get(field.name) || "moved") !== "moved";
  const last = Math.max(0, Math.ceil(end / LINE_BITS) - 1);
  return [...new Set([0, last, ...spans.filter(isEdited).map(lineOf), ...spans.map(lineOf)])]
    .filter((line) => line <= last);
}

/**
 * @param {number} line @param {Span[]} spans @param {number} end
 * @param {number} rowBits @param {number} pixels @param {Drawing} drawing
 */
function cacheLine(line, spans, end, rowBits, pixels, drawing) {
  const rows = [];
  const stop = Math.min(Math.max(end, 1), (line + 1) * LINE_BITS);
  for (let from = line * LINE_BITS; from < stop; from += rowBits) {
    const row = { from, to: from + rowBits };
    const inside = spans.filter((span) =>
      span.from < row.to && drawnEnd(span) > Math.max(from, span.from) && span.lane < MOST_LANES);
    const track = h("div", "track", ...inside.map((span) => spanBox(span, row, pixels, drawing)));
    const lanes = 1 + Math.max(0, ...inside.map(({ lane }) => lane));
    track.style.height = `calc(${lanes} * var(--lane))`;
    const label = from % LINE_BITS === 0 && h("span", "", `line ${line}`);
    rows.push(h("div", "row", h("span", "gutter", label, `${from / 8}`), track));
  }
  return h("div", "cacheline", ...rows);
}

/** @param {number} rowBits */
function byteRuler(rowBits) {
  const step = rowBits > 256 ? 64 : 32;
  const row = { from: 0, to: rowBits };
  const marks = Array.from({ length: rowBits / step }, (_, i) =>
    placeBits(h("span", "", `+${(i * step) / 8}`), i * step, (i + 1) * step, row));
  return h("div", "row ruler", h("span", "gutter"), h("div", "track", ...marks));
}

/**
 * Stands for the lines after `above` and before `below`.
 * @param {number} above @param {number} below @param {Span[]} spans @param {() => void} showMore
 */
function foldedLines(above, below, spans, showMore) {
  const [from, to] = [(above + 1) * LINE_BITS, below * LINE_BITS];
  const inside = spans.filter((span) => span.from < to && span.to > from);
  const lines = plural(below - above - 1, "line");
  if (inside.some((span) => span.from >= from))
    return h("p", "fold", `⋯ ${lines} not drawn `, button("link", showMore, "Show more"));
  return h("p", "fold", `⋯ ${lines} more of `, h("code", "", inside.length ? inside[0].name : ""));
}

/**
 * A drawing that follows the width of its place. A cache line takes one, two or four rows.
 * @param {Layout} layout @param {Drawing} drawing
 */
export function byteMap(layout, drawing) {
  const spans = layoutSpans(layout);
  const end = spans.reduce((most, span) => Math.max(most, drawnEnd(span)), 8 * layout.size);
  const notable = notableLines(spans, end, drawing);
  const hidden = spans.filter(({ lane }) => lane >= MOST_LANES).length;
  let limit = FIRST_LINES;
  return responsive("bytemap", (width, redraw) => {
    const fitting = width >= 900 ? 64 : width >= 560 ? 32 : 16;
    const rowBits = 8 * Math.min(fitting, drawing.extent <= LINE_BYTES ? 32 : 64);
    const showMore = () => {
      limit += MORE_LINES;
      redraw();
    };
    const lines = notable.slice(0, limit).sort((a, b) => a - b);
    const parts = lines.flatMap((line, i) => [
      i > 0 && line > lines[i - 1] + 1 && foldedLines(lines[i - 1], line, spans, showMore),
      cacheLine(line, spans, end, rowBits, width - GUTTER_PIXELS, drawing)]);
    const picture = h("div", { role: "group", "aria-label": `The bytes of ${layout.name}` },
      byteRuler(rowBits), ...parts,
      hidden > 0 && h("p", "fold", `⋯ ${plural(hidden, "more overlapping member")} in the table`));
    picture.style.setProperty("--bytes", `${rowBits / 8}`);
    return picture;
  });
}

/**
 * The keys to what the drawings of these layouts hold.
 * @param {Layout[]} layouts @param {string[]} changes @param {boolean} hasHeat
 */
export function byteLegend(layouts, changes, hasHeat) {
  const spans = layouts.flatMap(layoutSpans);
  const fields = layouts.flatMap((layout) => layout.fields || []);
  /** @param {unknown} isUsed @param {string} style @param {string} text */
  const key = (isUsed, style, text) =>
    Boolean(isUsed) && h("span", "", h("i", `cell ${style}`), ` ${text}`);
  const steps = HEAT_FLOORS.map((floor, i) =>
    key(hasHeat, `field heat${i + 1}`, i ? `≥${100 * floor}%` : `<${100 * HEAT_FLOORS[1]}%`));
  return h("p", "legend keys note",
    hasHeat && h("span", "", "Share of the accesses:"), ...steps,
    key(fields.some((field) => field.is_cold), "field cold", "cold"),
    key(spans.some(({ kind }) => kind === "hole" || kind === "bits"), "hole", "hole"),
    key(spans.some(({ kind }) => kind === "padding"), "padding", "padding"),
    key(fields.some((field) => field.embeds || field.is_base), "field embedded", "embedded struct"),
    key(fields.some((field) => field.is_flexible), "field flexible", "flexible array"),
    ...Object.entries(CHANGE_MARKS).map(([change, mark]) =>
      key(changes.includes(change), `field ${change}`,
        `${mark} ${change === "inside" ? "changed inside" : change}`)));
}
