// What moved between two builds: the chain from pass to culprit, and the tables to drill into.
import { h, signedBar, tile } from "./dom.js";
import { brief, bytes, count, largest, percent, relativeRise, rise, signed } from "./format.js";
import { isWorse, time, trend } from "./format.js";
import { numberColumn, table, textColumn } from "./table.js";

/**
 * @template R @param {string} title @param {(row: R) => Pair | undefined} pick
 * @returns {Column<R>}
 */
export function trendColumn(title, pick, style = "") {
  /** @template T @param {(pair: Pair) => T} use @returns {(row: R) => T | undefined} */
  const ifPresent = (use) => (row) => {
    const pair = pick(row);
    return pair && use(pair);
  };
  return { title, value: ifPresent(relativeRise), show: ifPresent(trend), style };
}

/**
 * Name, both values, and the change in absolute and relative terms.
 * @template {Change} R @param {string} title @param {Unit} unit @param {R[]} rows
 * @returns {Column<R>[]}
 */
export function changeColumns(title, unit, rows, valueStyle = "minor") {
  const most = largest(rows, rise);
  /** @param {R} row */
  const show = (row) =>
    h("span", "barred", signed(unit, rise(row)), signedBar(rise(row) / most, isWorse(row)));
  return [
    textColumn(title, (row) => row.name),
    numberColumn("Base", unit, (row) => row.base, valueStyle),
    numberColumn("New", unit, (row) => row.new, valueStyle),
    { title: "Change", value: rise, show, style: "bars" },
    trendColumn("%", (row) => row),
  ];
}

/**
 * Whether the falls are the news, so that a table should start with them.
 * @param {Pair[]} rows
 */
function fallsLead(rows) {
  if (rows.some(({ wanted }) => wanted)) return rows.some(isWorse);
  const net = rows.reduce((sum, row) => sum + rise(row), 0);
  return net < 0 && !rows.some((row) => relativeRise(row) > 0.01);
}

/** @param {string} title @param {Unit} unit @param {Change[]} rows */
export function changeTable(title, unit, rows, limit = 0, valueStyle = "minor") {
  const name = `${title.toLowerCase()}s that moved`;
  const columns = changeColumns(title, unit, rows, valueStyle);
  const ascending = fallsLead(rows);
  return table({ name, rows: rows.filter(rise), columns, sortBy: "Change", ascending, limit });
}

/** @template {Pair} R @param {R[] | undefined} changes @param {number} sign 1: up; -1: down */
function furthest(changes, sign) {
  const moved = (changes || []).filter((change) => sign * rise(change) > 0);
  return moved.sort((a, b) => sign * (rise(b) - rise(a))).shift();
}

/**
 * The worst finding about instructions, if there is one.
 * @param {Target} target
 */
function countFinding({ findings = [] }) {
  return findings.find(({ kind }) => ["instructions", "pass", "shader"].includes(kind));
}

/**
 * A pass's shaders; if one shader tripped the gate, only that one.
 * @param {Target} target @param {PassChange} pass
 */
function suspects(target, { shaders = [] }) {
  const finding = countFinding(target);
  if (!finding || finding.kind !== "shader") return shaders;
  return shaders.filter(({ name }) => name === finding.name);
}

/**
 * The pass behind what tripped the gate, or behind most of the change if nothing did. There is none
 * if the gate tripped on something else, where it would be a bystander.
 * @param {Target} target
 */
function leadingPass(target) {
  const { instructions, passes = [] } = target;
  const finding = countFinding(target);
  if (!instructions || (!finding && target.verdict !== "pass")) return undefined;
  if (!finding) return furthest(passes, rise(instructions) < 0 ? -1 : 1);
  if (finding.kind === "pass") return passes.find(({ name }) => name === finding.name);
  if (finding.kind !== "shader") return furthest(passes, 1);
  const moves = passes.flatMap((pass) => suspects(target, pass).map((move) => ({ ...move, pass })));
  const worst = furthest(moves, 1);
  return worst && worst.pass;
}

/**
 * Tiles for the leading pass, and the function, file and shader that moved most in it.
 * @param {Target} target
 */
export function culpritTiles(target) {
  const pass = leadingPass(target);
  if (!pass) return [];
  const sign = target.verdict === "pass" ? Math.sign(rise(pass)) : 1;
  /** @type {[string, Change | undefined][]} */
  const chain = [
    ["Pass", pass],
    ["Function", furthest(pass.functions, sign)],
    ["File", furthest(pass.files, sign)],
    ["Shader", furthest(suspects(target, pass), sign)],
  ];
  return chain.flatMap(([label, change]) => {
    if (!change) return [];
    return tile(label, change.name, trend(change), ` ${signed(brief, rise(change))} instructions`);
  });
}

/** @param {PassChange} pass @param {Target} target */
function passDetail(pass, target) {
  const whole = target.instructions ? target.instructions.base : 0;
  const share = whole > 0 && `${signed(percent, rise(pass) / whole)} of the base's total. `;
  const cut = target.kept ? `Each list keeps its ${target.kept} largest moves.` : "";
  return h("div", "",
    h("p", "note", "Instructions in this pass: ", share, cut),
    h("div", "columns",
      changeTable("Function", count, pass.functions || [], 6, "spare"),
      changeTable("File", count, pass.files || [], 6, "spare")),
    changeTable("Shader", count, pass.shaders || [], 6));
}

/**
 * Instructions by pass, with the culprit open.
 * @param {Target} target
 */
export function passTable(target) {
  const moved = (target.passes || []).filter(
    (pass) => rise(pass) || [pass.shaders, pass.functions].some((rows) => (rows || []).some(rise))
  );
  return table({
    name: "passes that moved",
    rows: moved,
    columns: changeColumns("Pass", count, moved),
    sortBy: "Change",
    ascending: fallsLead(moved),
    limit: 30,
    detail: (pass) => passDetail(pass, target),
    open: leadingPass(target),
  });
}

/**
 * Time and memory of every pass.
 * @param {Target} target
 */
export function costTable(target) {
  const rows = target.passes || [];
  /**
   * @param {string} title @param {Unit} unit @param {(pass: PassChange) => Pair | undefined} pick
   * @returns {Column<PassChange>[]}
   */
  const pair = (title, unit, pick, style = "") => rows.some(pick) ? [
    numberColumn(title, unit, (pass) => (pick(pass) || { new: undefined }).new, "minor"),
    trendColumn(`Δ ${title.toLowerCase()}`, pick, style),
  ] : [];
  const columns = [
    textColumn("Pass", (/** @type {PassChange} */ pass) => pass.name),
    ...pair("Instructions", count, (pass) => target.instructions && pass),
    ...pair("Time", time, (pass) => pass.time_ns, "minor noisy"),
    ...pair("Peak", bytes, (pass) => pass.peak_bytes),
    ...pair("Allocated", bytes, (pass) => pass.allocated_bytes),
  ];
  return table({ name: "passes", rows, columns, limit: 40 });
}

/** @param {Target} target */
export function shaderTable(target) {
  const rows = target.shaders || [];
  const { instructions, findings = [] } = target;
  const byPeak = !instructions || findings.some(({ kind }) => kind === "peak");
  const counts = changeColumns("Shader", count, rows);
  /** @type {Column<ShaderChange>[]} */
  const columns = [
    ...(instructions ? counts : counts.slice(0, 1)),
    numberColumn("Peak", bytes, (row) => row.peak_bytes && row.peak_bytes.new, "minor"),
    trendColumn("Δ peak", (row) => row.peak_bytes, byPeak ? "" : "minor"),
  ];
  const order = byPeak ? { sortBy: "Δ peak" } : { sortBy: "Change", ascending: fallsLead(rows) };
  return table({ name: "shaders", rows, columns, ...order });
}
