// The view of one run: where the instructions, the time and the memory go.
import { shaderListSection } from "./comparison.js";
import { banner, defineView, h, section, tile } from "./dom.js";
import { brief, bytes, count, measured, percent, plural, shortCommit, time } from "./format.js";
import { layoutDetail } from "./layout.js";
import { provenanceSection } from "./provenance.js";
import { structEntries } from "./structs.js";
import { barColumn, numberColumn, table, textColumn } from "./table.js";

/**
 * Instructions if they were counted, else time.
 * @param {Costs} costs
 */
function mainCost(costs) {
  return costs.instructions || costs.time_ns || 0;
}

/** @template {Costs} R @param {R[] | undefined} rows */
function dearest(rows) {
  return (rows || []).filter(mainCost).sort((a, b) => mainCost(b) - mainCost(a)).shift();
}

/**
 * A table of costs, dearest first.
 * @template {Costs} R @param {string} title @param {R[]} rows
 * @param {Partial<TableOptions<R>>} [more] its columns follow the usual ones
 */
function costsTable(title, rows, more = {}) {
  const counted = rows.some((row) => row.instructions);
  return table({
    name: `${title.toLowerCase()}${title === "Pass" ? "es" : "s"}`,
    rows,
    sortBy: counted ? "Instructions" : "Time",
    ...more,
    columns: [
      textColumn(title, (row) => row.name),
      barColumn("Instructions", count, (row) => row.instructions, rows),
      barColumn("Time", time, (row) => row.time_ns, rows),
      barColumn("Peak", bytes, (row) => row.peak_bytes, rows),
      ...(more.columns || []),
    ],
  });
}

/** @param {Run} run @param {RunPass} pass @returns {Costs[]} */
function shadersOfPass(run, pass) {
  const index = run.passes.indexOf(pass);
  return run.shaders.flatMap(({ name, costs }) => {
    const [instructions, time_ns, peak_bytes] = costs[index];
    const ran = costs[index].some((cost) => cost !== null);
    return ran ? { name, instructions, time_ns, peak_bytes } : [];
  });
}

/** @param {Run} run */
function runPassTable(run) {
  const { passes } = run;
  const whole = passes.reduce((sum, pass) => sum + mainCost(pass), 0);
  return costsTable("Pass", passes, {
    limit: 40,
    columns: [
      barColumn("Allocated", bytes, (pass) => pass.allocated_bytes, passes, "minor"),
      whole > 0 && numberColumn("Share", percent, (pass) => mainCost(pass) / whole, "minor"),
      numberColumn("Runs", count, (pass) => pass.runs, "minor"),
    ],
    detail: (pass) => h("div", "",
      pass.functions && h("div", "columns",
        costsTable("Function", pass.functions, { limit: 6 }),
        costsTable("File", pass.files || [], { limit: 6 })),
      costsTable("Shader", shadersOfPass(run, pass), { limit: 6 })),
  });
}

/** @param {Run} run */
function runShaderTable(run) {
  const rows = run.shaders.filter(({ status }) => status === "ok");
  /** @param {RunShader} shader */
  const passesOf = ({ costs }) => run.passes.map(({ name }, index) => {
    const [instructions, time_ns, peak_bytes] = costs[index];
    return { name, instructions, time_ns, peak_bytes };
  });
  return costsTable("Shader", rows, {
    columns: [numberColumn("Input size", count, (row) => row.body_instructions, "minor")],
    detail: (shader) => costsTable("Pass", passesOf(shader), { limit: 6 }),
  });
}

/** @param {Run} run */
function structTable({ structs = [], nodes = [] }) {
  /** @type {Struct[]} */
  const rows = structs.map((row) => ({ ...row, ...nodes.find(({ name }) => name === row.name) }));
  rows.push(...nodes.filter((node) => !structs.some(({ name }) => name === node.name)));
  const layouts = /** @type {Layout[]} */ (structs.filter(({ fields }) => fields));
  const { byName } = structEntries(layouts, []);
  /** @param {Struct} row */
  const detail = ({ name }) => {
    const entry = byName.get(name);
    return entry ? layoutDetail(entry, byName) : h("p", "empty", "It has no fixed layout.");
  };
  return table({
    name: "structs",
    rows,
    detail: layouts.length ? detail : undefined,
    sortBy: "Live bytes",
    columns: [
      textColumn("Struct", (row) => row.name),
      numberColumn("Size", count, (row) => row.size),
      numberColumn("In holes", count, (row) => row.hole_bytes, "minor"),
      numberColumn("Padding", count, (row) => row.padding, "minor"),
      numberColumn("Live", count, (row) => row.count),
      barColumn("Live bytes", bytes, (row) => row.bytes, rows),
    ],
  });
}

/** @param {Run} run */
function runBanner(run) {
  const pass = dearest(run.passes);
  const { measured: done, failed } = run.corpus;
  const unit = run.total.instructions ? brief : time;
  /** @param {string} label @param {Costs | undefined} row */
  const top = (label, row) => row &&
    tile(label, row.name, unit(mainCost(row)), unit === brief && " instructions");
  const headline = `${plural(done, "shader")} measured${failed ? `, ${count(failed)} failed` : ""}`;
  const { target, optimise, passes } = run.options;
  const level = passes ? `--passes=${passes}` : optimise ? "-O" : "-O0";
  return banner(failed ? "bad" : "plain", "Run", headline,
    h("p", "note", h("code", "", `--target=${target} ${level}`),
      run.created && ` · ${run.created}`),
    pass && h("h2", "", "Largest cost"),
    pass && h("dl", "culprit", top("Pass", pass), top("Function", dearest(pass.functions)),
      top("File", dearest(pass.files)), top("Shader", dearest(shadersOfPass(run, pass)))));
}

/** @param {Run} run */
function runView(run) {
  const { total, code } = run;
  const between = total.driver_instructions || 0;
  const statistics = Object.entries((code && code.statistics) || {});
  const unmeasured = run.shaders
    .filter(({ status }) => status !== "ok")
    .map(({ name, status, message }) => ({ name, message: `${status}: ${message}` }));
  return h("div", "",
    runBanner(run),
    h("dl", "tiles",
      tile("Instructions", measured(brief, total.instructions),
        total.instructions ? count(total.instructions) : "not counted",
        between > 0 && `, and ${brief(between)} between passes`),
      tile("CPU time", measured(time, total.time_ns),
        total.time_ns ? `median shader ${measured(time, total.median_time_ns)}` : "not timed"),
      tile("Largest peak", measured(bytes, total.peak_bytes),
        `median shader ${measured(bytes, total.median_peak_bytes)}`)),
    shaderListSection("Shaders not measured", unmeasured),
    section("Instructions, time and memory by pass", "Open a pass for what is behind it.",
      runPassTable(run)),
    section("Shaders", "Open a shader for its passes.", runShaderTable(run)),
    statistics.length > 0 && section("Code quality", "Statistics of the output, summed.",
      h("dl", "tiles", ...statistics.map(([name, value]) => tile(name, count(value))))),
    section("Structs", "Live nodes where each shader's IR is largest.", structTable(run)),
    provenanceSection(run));
}

defineView("sinter-run", {
  title: (run) => `Run ${shortCommit(run.build && run.build.revision)}`,
  draw: runView,
});
