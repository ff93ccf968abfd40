// Where figures came from, side by side.
import { h, section } from "./dom.js";
import { plural, shortCommit } from "./format.js";

/** @param {Origin} origin */
function originFacts({ build, machine, corpus }) {
  return {
    Revision: build && shortCommit(build.revision) + (build.dirty ? " with changes" : ""),
    Compiler: build && build.compiler,
    Flags: build && build.flags,
    Machine: machine && `${machine.cpu}, ${plural(machine.cores, "core")}`,
    Corpus: corpus && `${plural(corpus.measured, "shader")}, hash ${shortCommit(corpus.sha256)}`,
  };
}

/** @param {Origin} origin @param {Origin} [base] shown too, where it differs */
export function provenanceSection(origin, base = origin) {
  const before = Object.values(originFacts(base));
  const facts = Object.entries(originFacts(origin)).flatMap(([name, now], index) => {
    if (now === before[index]) return now ? [h("dt", "", name), h("dd", "", now)] : [];
    const sides = [`Base: ${before[index] || "–"}`, h("br", ""), `New: ${now || "–"}`];
    return [h("dt", "", name), h("dd", "", ...sides)];
  });
  return facts.length > 0 && section("Measured with", "", h("dl", "facts", ...facts));
}
