// One struct in full: its bytes, before and after if it changed, its fields, and their heat.
import { byteLegend, byteMap, CHANGE_MARKS, heatLevel, layoutSpans } from "./bytemap.js";
import { offsetText, shareText, sizeText } from "./bytemap.js";
import { h, menu } from "./dom.js";
import { brief, count, percent, plural } from "./format.js";
import { barColumn, table, textColumn } from "./table.js";

const MOST_HEAT_COLUMNS = 16;

/** @param {Partial<Heat> | undefined} heat */
export function accesses(heat) {
  return heat ? (heat.reads || 0) + (heat.writes || 0) : 0;
}

/**
 * In one pass, or in all if none is named.
 * @param {Field} field @param {string} pass
 */
function fieldAccesses(field, pass) {
  return accesses(pass ? (field.passes || []).find(({ name }) => name === pass) : field);
}

/** @param {Field[]} fields @param {string} pass */
function allAccesses(fields, pass) {
  return fields.reduce((sum, field) => sum + fieldAccesses(field, pass), 0);
}

/**
 * The passes that touch these fields, busiest first.
 * @param {Field[]} fields
 */
function heatedPasses(fields) {
  const names = new Set(fields.flatMap(({ passes = [] }) => passes.map(({ name }) => name)));
  return [...names].map((name) => ({ name, total: allAccesses(fields, name) }))
    .filter(({ total }) => total > 0).sort((a, b) => b.total - a.total);
}

/**
 * Cold fields matter only in a hot struct.
 * @param {Layout} layout
 */
export function coldFields({ fields = [], heat }) {
  return heat && heat.is_hot ? fields.filter((field) => field.is_cold) : [];
}

/** @param {Layout} layout */
function layoutFacts({ size, alignment, holes, hole_bytes: inHoles, padding, unused_bits: bits }) {
  return [plural(size, "byte"), alignment && `aligned to ${alignment}`,
    size > 32 ? plural(Math.ceil(size / 64), "cache line")
      : size > 0 && `${count(Math.floor(64 / size))} to a cache line`,
    inHoles && `${plural(inHoles, "byte")} in ${plural(holes || 1, "hole")}`,
    padding && `${plural(padding, "byte")} of padding`, bits && plural(bits, "unused bit"),
  ].filter(Boolean).join(" · ");
}

/** @param {Layout} layout @param {Layout} [base] */
function sizeClasses(layout, base) {
  const before = (base && base.size_classes) || {};
  const chips = Object.entries(layout.size_classes || {}).map(([allocator, held]) => {
    const was = before[allocator] || held;
    const change = h("span", held > was ? "worse" : "better",
      `${count(was)} → ${count(held)} B ${held > was ? "▲" : "▼"}`);
    return h("span", "chip", h("span", "note", allocator), " ",
      was === held ? `${count(held)} B` : change);
  });
  return chips.length > 0 && h("p", "chips", h("span", "note", "Size class"), ...chips);
}

/** @param {Layout} layout */
function suggestionNote({ suggestion, size }) {
  return suggestion && h("p", "callout good",
    h("strong", "", `In this order it takes ${plural(suggestion.size, "byte")}, ` +
      `${count(size - suggestion.size)} fewer`),
    `, as confirmed by ${suggestion.confirmed_by}: `, h("code", "", suggestion.order.join(", ")));
}

/** @param {Layout} layout */
function coldNote(layout) {
  const cold = coldFields(layout);
  const taken = cold.reduce((sum, field) => sum + (field.bit_size || 8 * field.size) / 8, 0);
  /** @param {Field[]} fields */
  const reads = (fields) => fields.reduce((sum, field) => sum + (field.reads || 0), 0);
  const share = reads(cold) / (reads(layout.fields || []) || 1);
  return cold.length > 0 && h("p", "callout", h("strong", "", "Cold in a hot struct: "),
    h("code", "", cold.map(({ name }) => name).join(", ")),
    ` ${cold.length > 1 ? "take" : "takes"} ${count(taken)} of its ${plural(layout.size, "byte")}` +
    ` for ${share ? percent(share) : "none"} of its reads.`);
}

/** @param {Layout} layout @param {Layout | undefined} base @param {Drawing} drawing */
function fieldTable(layout, base, { changes }) {
  const before = base ? layoutSpans(base).filter(({ field }) => field) : [];
  const old = new Map(before.map((span) => [span.name, span]));
  const rows = layoutSpans(layout)
    .concat(before.filter(({ name }) => changes.get(name) === "removed"));
  /** @param {Span} span */
  const changeText = ({ field, name }) => {
    const [change, was] = [field && changes.get(field.name), old.get(name)];
    if (!change) return "";
    const from = was && was.field &&
      { moved: offsetText(was.from), resized: sizeText(was), retyped: was.field.type }[change];
    return `${CHANGE_MARKS[change]} ${change}${from ? ` from ${from}` : ""}`;
  };
  /** @param {Span} span */
  const showName = ({ field, name }) => (field
    ? h("span", "", name, field.is_cold && h("span", "chip cold", "cold")) : h("em", "same", name));
  return table({
    name: "fields",
    rows,
    limit: 16,
    columns: [
      { ...textColumn("Field", (span) => span.name), show: showName },
      textColumn("Type", ({ field }) => (field && field.type) || "", "name minor"),
      { title: "Offset", value: (span) => span.from, show: (span) => offsetText(span.from),
        style: "" },
      { title: "Size", value: (span) => span.to - span.from, show: sizeText, style: "" },
      changes.size > 0 && textColumn("Change", changeText, ""),
      barColumn("Reads", brief, ({ field }) => field && field.reads, rows),
      barColumn("Writes", brief, ({ field }) => field && field.writes, rows, "minor"),
    ],
  });
}

/**
 * A row for each pass and a column for each field: how the pass shares out its accesses.
 * @param {Field[]} fields
 */
function passHeatTable(fields) {
  const rows = heatedPasses(fields);
  const counted = fields.filter(({ reads }) => reads !== undefined);
  const hottest = new Set([...counted].sort((a, b) => accesses(b) - accesses(a))
    .slice(0, MOST_HEAT_COLUMNS));
  /** @param {Field} field @returns {Column<typeof rows[0]>} */
  const column = (field) => ({
    title: field.name,
    value: (pass) => fieldAccesses(field, pass.name) / pass.total,
    show: (pass) => {
      const own = fieldAccesses(field, pass.name);
      const share = own / pass.total;
      return h("span", { class: `heated heat${heatLevel(share)}`, title: count(own) },
        own ? shareText(share) : "·");
    },
    style: "heat",
  });
  const note = "Each field's share of what the pass reads and writes in this struct" +
    (hottest.size < counted.length ? `, for the ${hottest.size} hottest.` : ".");
  const columns = [textColumn("Pass", (pass) => pass.name, "name whole"),
    barColumn("Accesses", brief, (pass) => pass.total, rows),
    ...fields.filter((field) => hottest.has(field)).map(column)];
  return rows.length > 0 && h("div", "",
    h("h3", "", "Heat by pass ", h("span", "note", note)),
    table({ name: "passes", rows, columns, limit: 8 }));
}

/**
 * @param {StructEntry} entry @param {Drawing} drawing @param {string} pass
 * @param {(name: string) => Layout | undefined} findBase
 */
function drawings({ layout, base }, drawing, pass, findBase) {
  /** @param {string} title @param {Layout} side @param {Drawing} how */
  const figure = (title, side, how) => {
    const whole = allAccesses(side.fields || [], pass);
    /** @param {Field} field */
    const share = (field) =>
      (whole && field.reads !== undefined ? fieldAccesses(field, pass) / whole : undefined);
    return h("figure", "",
      h("figcaption", "note", title && h("strong", "", `${title} `), layoutFacts(side)),
      byteMap(side, { ...how, share }));
  };
  const removed = new Map([...drawing.changes].filter(([, change]) => change === "removed"));
  return [base && figure("Before", base, { ...drawing, changes: removed, find: findBase }),
    layout && figure(base ? "After" : "", layout, drawing)].flatMap((side) => side || []);
}

/**
 * @param {StructEntry} entry
 * @param {Map<string, StructEntry>} entries all of them by name, for the structs that it embeds
 */
export function layoutDetail(entry, entries) {
  const { base, change } = entry;
  const layout = /** @type {Layout} */ (entry.layout || base);
  const sides = [base, entry.layout].flatMap((side) => side || []);
  const { fields = [] } = layout;
  /** @param {string} name */
  const find = (name) => (entries.get(name) || {}).layout;
  /** @param {string} name */
  const findBase = (name) => (entries.get(name) || {}).base || find(name);
  const edits = (change && change.fields) || [];
  const changes = new Map(edits.map(({ name, change: how }) => [name, how]));
  const extent = Math.max(...sides.map(({ size }) => size));
  const drawing = { changes, find, extent, share: () => undefined };
  const figures = h("div", "", ...drawings(entry, drawing, "", findBase));
  const passes = heatedPasses(fields).map(({ name, total }) => [name, `${name} (${brief(total)})`]);
  const chooser = menu("Heat of", [["", "all passes"], ...passes], (pass) =>
    figures.replaceChildren(...drawings(entry, drawing, pass, findBase)));
  return h("div", "layout",
    layout.units && h("p", "note", "One of several types of this name, as used in ",
      h("code", "", layout.units.join(", "))),
    change && change.through && h("p", "callout", "The change comes from ",
      h("code", "", change.through), ", which it embeds."),
    passes.length > 0 && h("div", "controls", chooser.element),
    figures,
    byteLegend(sides, [...changes.values()], allAccesses(fields, "") > 0),
    coldNote(layout), suggestionNote(layout), sizeClasses(layout, base),
    fieldTable(layout, base, drawing), passHeatTable(fields));
}
