// The view of struct layouts: the verdict and its price, what changed, and a list of them all.
import { banner, defineView, h, section, tile } from "./dom.js";
import { brief, bytes, count, measured, percent, plural, signed } from "./format.js";
import { accesses, coldFields, layoutDetail } from "./layout.js";
import { barColumn, numberColumn, table, textColumn } from "./table.js";

const FIRST_PRICES = 4;
const FIRST_FIELD_NAMES = 3;

/**
 * All that is known of each struct. Names may repeat, in different files of one program.
 * @param {Layout[]} structs @param {StructChange[]} changes
 */
export function structEntries(structs, changes) {
  /** @type {StructEntry[]} */
  const listed = structs.map((layout) => ({ name: layout.name, layout }));
  const byName = new Map(listed.map((entry) => [entry.name, entry]));
  const changed = changes.map((change) => {
    const { name } = change;
    // The list's copy may have gained heat and a suggestion.
    const { layout: own } = byName.get(name) || {};
    const layout = change.new && own && !own.units ? own : change.new;
    return { name, layout, base: change.base, change };
  });
  for (const entry of changed) byName.set(entry.name, entry);
  return { listed, changed, byName };
}

/**
 * What changes of size cost on a corpus, dearest first.
 * @param {Price[]} prices
 */
export function priceList(prices) {
  const items = [...prices].sort((a, b) => b.bytes - a.bytes).slice(0, FIRST_PRICES).map((price) =>
    h("li", "", h("span", price.bytes > 0 ? "worse" : price.bytes < 0 ? "better" : "same",
      price.bytes > 0 ? "▲ " : price.bytes < 0 ? "▼ " : "= "), price.text));
  return items.length > 0 && h("ul", "prices", ...items);
}

/** @param {Price[]} rows */
export function priceSection(rows) {
  /** @type {Column<Price>[]} */
  const columns = [
    textColumn("Struct", (price) => price.name),
    { title: "Size", value: (price) => price.new - price.base, style: "",
      show: (price) => `${count(price.base)} → ${count(price.new)}` },
    numberColumn("Nodes held", count, (price) => price.nodes, "minor"),
    numberColumn("Price", (value) => signed(bytes, value), (price) => price.bytes),
    numberColumn("Of the peak", (value) => signed(percent, value / 100), (price) => price.percent),
    numberColumn("Base peak", bytes, (price) => price.peak_bytes, "minor"),
    numberColumn("Predicted peak", bytes, (price) => price.predicted_peak_bytes, "minor"),
  ];
  return rows.length > 0 && section("Price of struct changes",
    "Bytes times the nodes held at each shader's peak, summed over shaders.",
    table({ name: "prices", rows, columns, sortBy: "Price" }));
}

/**
 * A long name takes two lines until its row is opened.
 * @returns {Column<StructEntry>}
 */
function structNameColumn() {
  /** @param {StructEntry} entry */
  const show = ({ name }) => h("span", "clamp", name);
  return { ...textColumn("Struct", ({ name }) => name), show };
}

/** @param {StructEntry} entry */
function sizeGrowth({ base, layout }) {
  return base && layout ? layout.size - base.size : 0;
}

/** @param {StructEntry} entry */
function causeText({ base, layout, change }) {
  if (!base || !layout || !change) return base ? "removed" : "new";
  const fields = change.fields || [];
  const edited = fields.filter((field) => field.change !== "moved");
  const shown = edited.length ? edited : fields;
  const names = shown.slice(0, FIRST_FIELD_NAMES).map((field) => `${field.name} ${field.change}`);
  if (shown.length > names.length) names.push(`${count(shown.length - names.length)} more`);
  return change.through ? `embeds ${change.through}` : names.join(", ");
}

/** @param {StructEntry} entry */
function growthVerdict(entry) {
  const { budget, is_over: isOver } = entry.change || {};
  const growth = sizeGrowth(entry);
  if (isOver) return h("span", "worse", budget ? `✕ over ${count(budget)}` : "✕ grew");
  if (growth > 0) return h("span", "", budget ? `✓ within ${count(budget)}` : "grew");
  return growth < 0 ? h("span", "better", "▼ shrank") : h("span", "same", "–");
}

/**
 * What fails comes first, and a cause before the structs that embed it. The first is open.
 * @param {StructEntry[]} changed @param {Map<string, StructEntry>} byName
 */
function changedStructTable(changed, byName) {
  /** @param {StructEntry} entry */
  const rank = ({ change, base, layout }) => (change && change.is_over ? 4 : 0) +
    (base && layout ? 2 : 0) + (change && change.through ? 0 : 1);
  const rows = [...changed].sort((a, b) => rank(b) - rank(a));
  /** @param {StructEntry} entry */
  const sizes = ({ base, layout }) => [base, layout].map((side) => (side ? count(side.size) : "–"));
  return table({
    name: "changed structs",
    rows,
    columns: [
      structNameColumn(),
      { title: "Size", value: sizeGrowth, show: (entry) => sizes(entry).join(" → "), style: "" },
      numberColumn("Change", (value) => signed(count, value), sizeGrowth, "minor"),
      textColumn("Cause", causeText, "minor"),
      { title: "Verdict", value: rank, show: growthVerdict, style: "" },
    ],
    detail: (entry) => layoutDetail(entry, byName),
    open: rows[0],
  });
}

/** @param {Layout} layout */
function wastedBytes({ hole_bytes: inHoles = 0, padding = 0 }) {
  return inHoles + padding;
}

/** @param {Layout} layout */
function savedBytes({ suggestion, size }) {
  return suggestion && size - suggestion.size;
}

/** @param {StructEntry} entry */
function budgetText({ layout }) {
  const text = measured(count, layout && layout.budget);
  return layout && layout.is_over ? h("span", "worse", `✕ ${text}`) : text;
}

/**
 * Hottest first if there is heat, else the most wasteful.
 * @param {StructEntry[]} rows @param {Map<string, StructEntry>} byName @param {boolean} opensFirst
 */
function structList(rows, byName, opensFirst) {
  /** @param {(layout: Layout) => Measure} value @returns {(entry: StructEntry) => Measure} */
  const of = (value) => ({ layout }) => layout && value(layout);
  const heat = of((layout) => layout.heat && accesses(layout.heat));
  const hasHeat = rows.some(heat);
  const key = hasHeat ? heat : of(wastedBytes);
  return table({
    name: "structs",
    rows,
    searchFirst: true,
    sortBy: hasHeat ? "Accesses" : "Wasted",
    columns: [
      structNameColumn(),
      numberColumn("Size", count, of(({ size }) => size)),
      rows.some(of(({ budget }) => budget)) &&
        { title: "Budget", value: of(({ budget }) => budget), show: budgetText, style: "" },
      numberColumn("Cache lines", count, of(({ cache_lines: lines }) => lines), "minor"),
      numberColumn("Holes", count, of(({ holes }) => holes), "minor"),
      numberColumn("Wasted", count, of(wastedBytes)),
      rows.some(of(savedBytes)) && numberColumn("Could save", count, of(savedBytes), "minor"),
      hasHeat && numberColumn("Cold fields", count,
        of((layout) => layout.heat && coldFields(layout).length), "minor"),
      barColumn("Accesses", brief, heat, rows),
    ],
    detail: (entry) => layoutDetail(entry, byName),
    open: opensFirst ? rows.reduce((a, b) => ((key(b) || 0) > (key(a) || 0) ? b : a), rows[0])
      : undefined,
  });
}

/** @param {Layout[]} structs */
function coldList(structs) {
  const items = structs.filter((layout) => coldFields(layout).length)
    .sort((a, b) => accesses(b.heat) - accesses(a.heat)).map((layout) =>
      h("li", "", h("span", "tag cold", "cold"), h("span", "",
        h("code", "", coldFields(layout).map(({ name }) => name).join(", ")), " in ",
        h("code", "", layout.name))));
  return items.length > 0 && h("ul", "findings", ...items);
}

/** @param {Layout[]} structs @param {StructEntry[]} changed @param {boolean} isCompared */
function structTiles(structs, changed, isCompared) {
  /** @param {(layout: Layout) => Measure} value */
  const sum = (value) => structs.reduce((total, layout) => total + (value(layout) || 0), 0);
  const grown = changed.filter((entry) => sizeGrowth(entry) > 0).length;
  const shrunk = changed.filter((entry) => sizeGrowth(entry) < 0).length;
  return h("dl", "tiles",
    isCompared && tile("Changed", count(changed.length), `${grown} grew, ${shrunk} shrank`),
    tile("Structs", count(structs.length),
      `${count(sum(({ size }) => Number(size > 64)))} larger than a cache line`),
    tile("Holes and padding", bytes(sum(wastedBytes)),
      `in ${plural(sum((layout) => Number(wastedBytes(layout) > 0)), "struct")}`),
    structs.some(savedBytes) && tile("Reordering saves", bytes(sum(savedBytes)),
      `in ${plural(structs.filter(savedBytes).length, "struct")}, confirmed by a compiler`));
}

/** @param {StructReport} report */
function structsView({ verdict, summary, file, base_file: baseFile, structs, ...more }) {
  const { changes = [], prices = [] } = more;
  const { listed, changed, byName } = structEntries(structs, changes);
  /** @type {[Tone, string]} */
  const badge = verdict === "fail" ? ["bad", "Fail"]
    : verdict === "pass" ? ["good", "Pass"] : ["plain", "Layouts"];
  return h("div", "",
    banner(...badge, summary, priceList(prices),
      h("p", "note", baseFile && h("code", "", baseFile), baseFile && " → ", h("code", "", file)),
      coldList(structs)),
    structTiles(structs, changed, Boolean(baseFile)),
    changed.length > 0 && section("Changed structs", "Sizes in bytes. Open one for its layouts.",
      changedStructTable(changed, byName)),
    priceSection(prices),
    section("Structs", "Sizes in bytes. Wasted is holes and padding. Open one for its layout.",
      structList(listed, byName, !changed.length)));
}

defineView("sinter-structs", { title: () => "Structs", draw: structsView });
