// The view of a comparison: the verdict, the culprit, and then all that moved.
import { changeColumns, changeTable, costTable, culpritTiles, passTable } from "./changes.js";
import { shaderTable, trendColumn } from "./changes.js";
import { clocksSection, clockVerdict, intervalText, namedClocks } from "./clocks.js";
import { banner, defineView, h, menu, section, tile } from "./dom.js";
import { brief, bytes, count, factor, fromTo, isWorse, plural, trend } from "./format.js";
import { wantsMore } from "./format.js";
import { provenanceSection } from "./provenance.js";
import { priceList, priceSection } from "./structs.js";
import { numberColumn, table, textColumn } from "./table.js";

const FIRST_FINDINGS = 4;

/**
 * What tripped the gate, worst first, and what to keep in mind.
 * @param {Partial<Target>} target @param {string} [headline] is not repeated
 */
export function findingList(target, headline) {
  const findings = (target.findings || []).filter(({ text }) => text !== headline);
  const items = findings.map(({ kind, text }) =>
    h("li", "", h("span", "tag", kind), h("span", "", text)));
  const warnings = (target.warnings || []).map((text) =>
    h("li", "", h("span", "tag warning", "warning"), h("span", "", text)));
  const rest = h("ul", "findings");
  for (const item of items.slice(FIRST_FINDINGS)) rest.append(item);
  const label = plural(rest.childElementCount, "more finding");
  return items.length + warnings.length > 0 && h("div", "",
    h("ul", "findings", ...items.slice(0, FIRST_FINDINGS), ...warnings),
    rest.hasChildNodes() && h("details", "", h("summary", "", label), rest));
}

/** @param {Target} target */
function totalTiles({ instructions, peak_bytes: peak, clocks, shared, lost, gained }) {
  return h("dl", "tiles",
    instructions
      ? tile("Instructions", trend(instructions), fromTo(brief, instructions))
      : tile("Instructions", "–", "not counted on both sides"),
    peak && tile("Peak memory, summed", trend(peak), fromTo(bytes, peak)),
    ...namedClocks(clocks).map((clock) =>
      tile(clock.name, clockVerdict(clock), intervalText(clock))),
    tile("Shaders compared", count(shared || 0),
      `${(lost || []).length} lost, ${(gained || []).length} gained`));
}

/** @param {CodeChange[]} figures */
function codeTable(figures) {
  const rows = figures.map((row) => ({ ...row, wanted: wantsMore(`code:${row.name}`) }));
  /** @param {CodeChange} row */
  const affected = (row) => ({ ...row, base: row.affected_base || 0, new: row.affected_new || 0 });
  return table({
    name: "statistics",
    rows,
    columns: [
      ...changeColumns("Statistic", count, rows).filter(({ title }) => title !== "Change"),
      trendColumn("In affected", affected, "minor"),
      numberColumn("Helped", count, (row) => row.helped && row.helped.count),
      numberColumn("Hurt", count, (row) => row.hurt && row.hurt.count),
      textColumn("Verdict", (row) => row.verdict || "", "minor"),
    ],
    detail: ({ shaders = [], wanted }) =>
      changeTable("Shader", count, shaders.map((row) => ({ ...row, wanted }))),
    open: rows.find(isWorse),
  });
}

/** @param {(Change & {pass: string})[]} rows */
function growthTable(rows) {
  const columns = [...changeColumns("Axis", factor, rows)];
  columns.push(textColumn("Pass", (row) => row.pass || "", "name minor"));
  return table({ name: "axes", rows, columns, sortBy: "Change", limit: 6 });
}

/** @param {string} title @param {{name: string, message?: string}[] | undefined} rows */
export function shaderListSection(title, rows) {
  return rows && rows.length > 0 && section(title, "", table({
    name: title.toLowerCase(),
    rows,
    columns: [
      textColumn("Shader", (row) => row.name),
      rows.some((row) => row.message) && textColumn("Cause", (row) => row.message || "", ""),
    ],
  }));
}

/**
 * Each section with the kinds of finding that it explains. Those with a finding come first.
 * @param {Target} target
 */
function detailSections(target) {
  const { code = [], structs = [], growth = [], simulated, hardware, findings = [] } = target;
  /** @type {[string[], Child][]} */
  const sections = [
    [["lost"], shaderListSection("Lost shaders", target.lost)],
    [["instructions", "pass", "shader"], target.instructions && section("Instructions by pass",
      "Exact counts. Open a pass for its functions, files and shaders.", passTable(target))],
    [["shader", "peak"], section("Shaders", "Whole compiles.", shaderTable(target))],
    [["peak"], section("Time and memory by pass",
      "The new build, summed over shaders. Times are raw, and noisy.",
      costTable(target))],
    [[], clocksSection(target.clocks)],
    [[], simulated && section("Simulated events", "", changeTable("Event", count, simulated))],
    [[], hardware && section("Hardware counters", "", changeTable("Event", count, hardware))],
    [["code"], code.length > 0 &&
      section("Code quality", "Statistics of the output.", codeTable(code))],
    [["growth"], growth.length > 0 &&
      section("Growth", "The cost of ten times the input; 10× is linear.", growthTable(growth))],
    [["struct"], section("Structs", "Sizes in bytes.", changeTable("Struct", count, structs))],
    [["struct"], priceSection(target.prices || [])],
  ];
  /** @param {[string[], Child]} entry */
  const tripped = ([kinds]) => Number(findings.some(({ kind }) => kinds.includes(kind)));
  return sections.sort((a, b) => tripped(b) - tripped(a)).map(([, content]) => content);
}

/** @param {{verdict: string}} comparison @returns {[Tone, string]} */
export function verdictBadge({ verdict }) {
  if (verdict === "none") return ["plain", "Nothing in common"];
  return verdict === "pass" ? ["good", "Pass"] : ["bad", "Fail"];
}

/** @param {Comparison} comparison @param {Target} target */
function targetView(comparison, target) {
  const culprit = culpritTiles(target);
  const sides = [h("code", "", comparison.base.label), " → ", h("code", "", comparison.new.label)];
  const own = comparison.targets.length > 1 && target.summary;
  return h("div", "",
    banner(...verdictBadge(comparison), comparison.summary,
      h("p", "note", ...sides, ` · target ${target.target}`, own && `: ${own}`),
      priceList(target.prices || []),
      culprit.length > 0 && h("h2", "", target.verdict === "pass" ? "Largest move" : "Culprit"),
      culprit.length > 0 && h("dl", "culprit", ...culprit),
      findingList(target, comparison.summary)),
    ...(target.verdict === "none" ? [] : [totalTiles(target), ...detailSections(target)]),
    shaderListSection("Gained shaders", target.gained),
    provenanceSection(target.new || {}, target.base || {}));
}

/**
 * Starts with the first target that failed.
 * @param {Comparison} comparison
 */
function comparisonView(comparison) {
  const { targets } = comparison;
  const first = Math.max(0, targets.findIndex(({ verdict }) => verdict === "fail"));
  const content = h("div", "", targetView(comparison, targets[first]));
  const choices = targets.map(({ target, verdict }, i) => [`${i}`, `${target}: ${verdict}`]);
  const chooser = menu("Target", choices, (index) =>
    content.replaceChildren(targetView(comparison, targets[Number(index)])));
  chooser.select.value = `${first}`;
  return h("div", "", targets.length > 1 && h("div", "controls", chooser.element), content);
}

defineView("sinter-comparison", { title: () => "Comparison", draw: comparisonView });
