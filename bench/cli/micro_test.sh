#!/bin/bash
# Runs every microbenchmark at its smallest size, from an installed tree. No case asserts on a time.
source tools/testing/test.sh
readonly DATA=$PWD QUICK=(--repetitions 1 --min-time 0.0001)

install_suite() {
  mkdir -p "a prefix/bin" "a prefix/libexec/sinter"
  cp "$DATA/bench/sinter-bench" "a prefix/bin"
  cp "$DATA"/bench/micro/helper/sinter-micro* "a prefix/libexec/sinter"
  bench="$PWD/a prefix/bin/sinter-bench"
}

test_every_benchmark_does_its_work() {
  install_suite
  run 0 "$bench" micro --filter 'L1|empty' "${QUICK[@]}" --no-counts --out m.json \
    --markdown m.md --html m.html
  check grep -q pointer-56 m.html
  check_contains "$stdout" "The shim's empty loop costs"
  check grep -q '^| pointer-56/scattered' m.md
  for name in allocate/{arena,control,gc,malloc,jemalloc} \
    uses-{link,replace,walk}/{sinter,pointer-40} walk-block value-numbering clone compaction serialise; do
    check grep -q "\"$name/scattered/L1\"" m.json
  done
}

test_counts_repeat_whatever_the_filter_and_gate_a_comparison() {
  install_suite
  run 0 "$bench" micro --filter '(clone|block)/sequential/L1' "${QUICK[@]}" --out base.json
  run 0 "$bench" micro --filter 'clone/sequential/L1' "${QUICK[@]}" --out new.json
  check_eq "$(grep '"instructions"' base.json | tail -n 1)" "$(grep '"instructions"' new.json)"
  run 0 "$bench" compare base.json new.json --json c.json --markdown c.md --html c.html
  check_contains "$stdout" "in 0 of 1 counted benchmark"
  check_contains "$stdout" "Only in BASE: 1 benchmark"
  check grep -q '"confounded": *true' c.json
  check grep -q '^| clone/sequential/L1' c.md
  sed 's/"instructions": */&1/' new.json >slow.json
  run 1 "$bench" compare base.json slow.json
  check_contains "$stdout" "in 1 of 1 counted benchmark"

  echo '{"format": "sinter-run", "version": 1}' >run.json
  for pair in "run.json new.json" "new.json run.json" "new.json HEAD"; do
    run 2 "$bench" compare "${pair% *}" "${pair#* }"
    check_contains "$stderr" "a micro file compares only with another"
  done
}

test_slabs_keep_their_pages_between_steps() {
  install_suite
  run 0 "$bench" micro --filter 'gc/sequential/L[12]' "${QUICK[@]}" --no-counts
}

test_a_failed_benchmark_is_named_and_the_others_are_still_shown() {
  install_suite
  run 0 "$bench" micro --filter 'clone/.*/L1' "${QUICK[@]}" --no-counts --out good.json
  sed '0,/"time_ns": *[^,]*/s//"message": "lost a node"/' good.json >failed.json
  run 0 "$bench" report failed.json --out m.html
  check grep -q 'lost a node' m.html
  run 1 "$bench" compare good.json failed.json
  check_contains "$stdout" "1 benchmark of NEW failed"
}

test_a_filter_must_be_sound_and_match() {
  install_suite
  run 2 "$bench" micro --filter nothing --out m.json
  check_contains "$stderr" '"nothing" matches no benchmark'
  check test ! -e m.json
  run 2 "$bench" micro --filter '(' --list
  check_contains "$stderr" "not a regular expression"
  run 0 "$bench" micro --filter 'uses.*/L1' --list
  check_eq "$(wc -l <<<"$stdout")" 24
}

test_the_wrong_allocator_is_refused() {
  install_suite
  cp -f "$DATA/bench/micro/helper/sinter-micro-malloc" "a prefix/libexec/sinter/sinter-micro-jemalloc"
  run 2 "$bench" micro --list
  check_contains "$stderr" "should take its nodes from jemalloc, and takes them from malloc"
}

test_a_missing_allocator_stops_only_its_own_benchmarks() {
  install_suite
  rm -f "a prefix/libexec/sinter/sinter-micro-jemalloc"
  run 0 "$bench" micro --filter 'allocate/gc|clone' --list
  run 2 "$bench" micro --filter allocate --list
  check_contains "$stderr" "libjemalloc2, or leave out allocate/jemalloc by --filter"
}

run_tests
