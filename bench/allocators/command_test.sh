#!/bin/bash
# `sinter-bench allocators` from end to end, on the real workers and one small shader. Nothing here
# depends on a clock: verdict_test.c judges made-up rounds.
source tools/testing/test.sh
readonly DATA=$PWD
readonly WRAPPER=$DATA/bench/allocators/libslow-malloc.so

# The suite is a copy, since it finds the tree from its own real path.
stage() {
  mkdir -p prefix/bin prefix/libexec/sinter corpus
  cp "$DATA/bench/sinter-bench.sanitized" prefix/bin/sinter-bench
  ln -s "$DATA"/tree/libexec/sinter/* prefix/libexec/sinter
  local smallest
  smallest=$(stat -Lc '%s %n' "$DATA"/tree/share/sinter/corpus/*.spv | sort -n | sed -n 10p)
  cp "${smallest#* }" corpus/a.spv
}

quickly() {
  prefix/bin/sinter-bench allocators corpus --rounds 2 --no-counts --out out.json "$@"
}

# figure EXPRESSION: Python, in which `d` is the document and `s` has its strategies by name.
figure() {
  python3 -c 'import json, sys
d = json.load(open("out.json"))
s = {row["name"]: row for row in d["strategies"]}
print(eval(sys.argv[1]))' "$1"
}

test_every_strategy_proves_itself_and_gives_the_same_bytes() {
  stage
  mkdir "odd: \$place"
  cp "$WRAPPER" "odd: \$place/lib<b>.so"
  run 0 quickly --with "odd: \$place/lib<b>.so" --by-pass --markdown out.md --html out.html
  check_eq "$(figure '" ".join(s)')" \
    "arena arena-no-compact arena-compact control gc malloc jemalloc <b>"
  check_eq "$(figure 'len({r["output_sha256"] for r in s.values()})')" 1
  check_eq "$(figure '{r["proofs"] for r in s.values()}')" "{4}"
  check_eq "$(figure 's["<b>"]["library"]')" "$(pwd -P)/odd: \$place/lib<b>.so"
  check_eq "$(figure 's["jemalloc"]["statistics"]["source"]')" jemalloc
  check_eq "$(figure 'all(r["held_bytes"] >= r["requested_bytes"] > 0 for r in s.values())')" True
  check_contains "$stdout" "<b> cannot be told from malloc"
  check_contains "$stdout" "gc: memory by pass"
  check_eq "$(grep -v ' is /' <<<"$stdout" | awk 'length > 120')" ""
  check grep -q '^## Method' out.md
  check grep -qF '| \<b\> |' out.md
  check grep -q sinter-allocators out.html
}

test_counts_see_a_library_and_what_it_is_judged_against_always_runs() {
  stage
  run 0 prefix/bin/sinter-bench allocators corpus --rounds 1 --out out.json --only arena \
    --with "slow=$WRAPPER"
  check_eq "$(figure '" ".join(s)')" "arena control malloc slow"
  check_eq "$(figure 's["slow"]["instructions"] > s["malloc"]["instructions"] > 0')" True
  check_eq "$(figure 'all(r["simulated"]["l1_misses"] > 0 for r in s.values())')" True
  check_eq "$(figure 'sum(p.get("instructions", 0) for p in s["slow"]["passes"])')" \
    "$(figure 's["slow"]["instructions"]')"
}

test_a_leak_shows_as_creep() {
  stage
  SLOW_MALLOC_KIND=leak SLOW_MALLOC_STEPS=100000 run 0 quickly --only malloc --with "leak=$WRAPPER"
  check_eq "$(figure '[name for name in s if s[name]["stream"]["creeps"]]')" "['leak']"
}

test_a_worker_on_another_allocator_fails_its_proof() {
  stage
  ln -sf sinter-worker-control prefix/libexec/sinter/sinter-worker-gc
  run 1 quickly --only gc
  check_contains "$stderr" 'FAILED: gc: sinter-worker-gc allocates by "control"'
  check_contains "$stdout" "FAILED: gc is left out"
  check_eq "$(figure 'd["verdict"], s["gc"]["status"], "held_bytes" in s["gc"]')" \
    "('fail', 'unproven', False)"
}

test_other_output_is_a_mismatch() {
  stage
  ln -sf "$DATA/bench/testing/fake-worker" prefix/libexec/sinter/sinter-worker-gc
  run 1 quickly --only gc
  check_contains "$stdout" "FAILED: gc is left out: its output for a.spv differs from that of arena"
}

test_a_bad_shader_is_named_and_the_rest_are_measured() {
  stage
  echo nonsense >corpus/bad.spv
  run 1 quickly --only control
  check_contains "$stdout" "bad.spv: refused"
  check_eq "$(figure 'd["samples"]["names"]')" "['a.spv']"
  rm corpus/a.spv
  run 2 quickly --only control
  check_contains "$stderr" "there is no shader to measure; bad.spv"
}

test_the_sample_takes_the_middle_of_each_group_by_size() {
  stage
  local file
  for file in b c d e f; do cp corpus/a.spv "corpus/$file.spv"; done
  run 0 quickly --only control --sample 2
  check_eq "$(figure 'd["samples"]["names"]')" "['b.spv', 'e.spv']"
  check_contains "$stdout" "2 shaders timed: the same in every run"
}

test_wrong_libraries_and_names_are_refused() {
  stage
  run 2 quickly --with ./absent.so
  check_contains "$stderr" "absent.so: No such file"
  run 2 quickly --only malloc --with "$DATA/bench/testing/libfake-spirv-opt.so"
  check_contains "$stderr" "does not replace malloc"
  run 2 quickly --only malloc --with corpus/a.spv
  check_contains "$stderr" "did not load"
  run 2 quickly --with "gc=$WRAPPER"
  check_contains "$stderr" "the name gc is taken"
  run 2 quickly --only hoard
  check_contains "$stderr" "no strategy is called 'hoard'"
  check test ! -e out.json
}

run_tests
