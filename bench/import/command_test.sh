#!/bin/bash
# `sinter-bench import` from end to end, on built-in shaders.
source tools/testing/test.sh

modules=("$ROOT"/shaders/*.vert.spv)
readonly a=${modules[0]} b=${modules[1]} c=${modules[2]}

import() {
  run "$1" "$ROOT/bench/sinter-bench.sanitized" import "${@:2}"
}

archive() {
  python3 "$ROOT/bench/import/archive.py" "$@"
}

big_endian() {
  objcopy -I binary -O binary --reverse-bytes=4 "$1" "$2"
}

# check_holds FOLDER MODULE...
check_holds() {
  run 0 diff <(sha256sum "$1"/*.spv | cut -c -64 | sort) <(sha256sum "${@:2}" | cut -c -64 | sort)
}

test_every_kind_of_source_gives_each_module_once_with_all_its_origins() {
  mkdir -p "in/deep er"
  cp "$a" in/a.spv
  big_endian "$a" "in/deep er/big.SPV"
  archive zlib "$a" "$b" >in/cache.bin
  { printf odd && cat "$c" "$b" && printf tail; } >in/lib.so
  echo text >in/notes.txt
  ln -s .. "in/deep er/loop"
  ln -s nowhere in/broken
  mkfifo in/pipe
  import 0 in --out new/corpus
  check_contains "$stdout" "6 modules in 4 files; 3 duplicates dropped"
  check_contains "$stdout" "in/notes.txt: no SPIR-V module"
  check_contains "$stdout" "in/pipe: a pipe"
  check_contains "$stdout" "loop: the folder has been read"
  check_holds new/corpus "$a" "$b" "$c"
  run 0 grep -c '"source"' new/corpus/manifest.json
  check_contains "$stdout" 6
  check_contains "$(cat new/corpus/manifest.json)" '"entry": "0000000000000002"'
}

test_importing_again_changes_nothing_and_more_is_added() {
  cp "$a" a.spv
  import 0 . -o corpus
  cp -r corpus .before
  import 0 "$PWD" --out-dir corpus/
  run 0 diff -r corpus .before
  cp "$b" corpus/mine.spv
  archive plain "$b" "$c" >more.foz
  import 0 - -o corpus <more.foz
  check_holds corpus "$a" "$b" "$c"
  check_contains "$(cat corpus/manifest.json)" "/a.spv"
  truncate -s 100 corpus/*.vert.spv
  import 0 . -o corpus
  check_holds corpus "$a" "$b" "$c"
}

test_a_folder_that_is_its_own_source_is_no_origin() {
  mkdir "a b"
  archive plain "$a" >"a b/cache.foz"
  import 0 "a b" -o "a b"
  cp "a b/manifest.json" first.json
  import 0 "a b" -o "a b"
  run 0 diff first.json "a b/manifest.json"
}

test_a_folder_may_appear_while_its_parents_are_made() {
  import 0 "$a" -o new/corpus/.
  check_holds new/corpus "$a"
}

test_a_cut_archive_is_fine_and_damage_fails_but_spares_the_rest() {
  archive zlib "$a" "$b" | head -c -9 >cut.foz
  import 0 cut.foz -o corpus
  check_contains "$stdout" "the last entry is cut short"
  head -c 200 "$b" >cut.spv
  mkfifo pipe
  import 1 cut.spv missing pipe /dev/null "$c" -o corpus
  check_contains "$stdout" "cut.spv: at byte 0: it is cut short"
  check_contains "$stdout" "missing: No such file"
  check_holds corpus "$a" "$c"
}

test_glsl_is_compiled() {
  mkdir in
  printf '#version 450\nvoid main() {}\n' >in/a.comp
  import 0 in -o corpus
  run 0 spirv-val corpus/*.comp.spv
}

test_a_foreign_manifest_is_left_alone() {
  echo '{"name": "mine"}' >manifest.json
  import 2 "$a" -o .
  check_contains "$stderr" "manifest.json: not a sinter-corpus file"
  check_contains "$(cat manifest.json)" mine
  import 2 "$a"
}

test_a_subset_is_the_same_from_counts_and_from_a_run_file() {
  mkdir -p prefix/bin prefix/libexec/sinter prefix/share/sinter
  cp "$ROOT/bench/sinter-bench.sanitized" prefix/bin/sinter-bench
  cp "$ROOT/bench/worker/sinter-worker" prefix/libexec/sinter
  echo '{"revision": "abc"}' >prefix/share/sinter/build.json
  import 0 "${modules[@]:0:5}" -o whole
  run 0 prefix/bin/sinter-bench run whole -j1 --no-clocks --out run.json
  run 0 prefix/bin/sinter-bench import whole -j1 --subset 2 -o counted
  check_contains "$stdout" "Subset: 2 of 5 modules"
  import 0 "${modules[@]:0:6}" --subset 2 --run run.json -o recalled
  check_contains "$stdout" "the run file does not have it"
  check_holds counted recalled/*.spv
  import 2 whole --subset 2 --run run.json --target v3d -o other
  check_contains "$stderr" "is a run for spirv, not for v3d"
}

run_tests
