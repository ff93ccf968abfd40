#!/bin/bash
# Installs the tree as tools/install does, moves it, and uses it from another folder.
source tools/testing/test.sh
readonly TREE=$PWD/tree

install_into() {
  # shellcheck disable=SC2016 # the inner shell expands these
  bash -euc 'source "$1/common.sh"; source "$1/copy_tree.sh"; copy_tree "$2" "$3"' \
    install "$ROOT/tools/build" "$TREE" "$1"
}

# Sets $prefix, and leaves the case in an empty folder.
install_and_move() {
  install_into "$PWD/first place"
  prefix="$PWD/second place"
  mv "first place" "$prefix"
  mkdir elsewhere
  cd elsewhere || fail "cannot leave the prefix"
}

test_suite_measures_the_built_in_corpus() {
  install_and_move
  run 0 env -i PATH=/usr/bin:/bin "$prefix/bin/sinter-bench" run --out run.json
  for word in read-spirv sn_src peak; do
    check_contains "$stdout" "$word"
    check grep -q "$word" run.json
  done
}

test_compiler_takes_the_built_in_corpus() {
  install_and_move
  local modules=("$prefix"/share/sinter/corpus/*.spv)
  check test "${#modules[@]}" -ge 40
  run 0 "$prefix/bin/sinter" --stats "${modules[@]}"
  check test "$(wc -l <<<"$stdout")" -ge "${#modules[@]}"
}

test_commands_keep_their_dwarf() {
  install_and_move
  run 0 pahole --sizes "$prefix/bin/sinter"
  check_contains "$stdout" sn_instr
  run 0 readelf --sections --wide "$prefix/bin/sinter-bench"
  check_contains "$stdout" .debug_info
}

test_files_stand_alone() {
  install_and_move
  check_eq "$(find "$prefix" -xtype l -o -lname '*/*')" ""
  local checkout
  checkout=$(realpath "$ROOT/tools/build/common.sh")
  run 1 grep -rlF -e "${checkout%tools/build/common.sh}compiler" -e /execroot/ "$prefix"
}

test_build_is_described() {
  run 0 python3 -m json.tool "$TREE/share/sinter/build.json"
  check_matches "$stdout" '"revision": "([0-9a-f]{40,64}|unknown)"'
  check_matches "$stdout" '"dirty": (true|false)'
  check_matches "$stdout" '"flags": "[^"]*-ffp-contract=off'
  check_matches "$stdout" '"compiler": "[^"]*[0-9]+\.[0-9]+'
}

test_reinstall_removes_only_its_own_stale_files() {
  install_into prefix
  touch prefix/share/sinter/corpus/{stale,users}.spv prefix/bin/other \
    prefix/share/man/man1/sinter-bench-stale.1
  printf 'share/%s\n' sinter/corpus/stale.spv man/man1/sinter-bench-stale.1 \
    >>prefix/share/sinter/manifest.txt
  install_into prefix
  check test ! -e prefix/share/sinter/corpus/stale.spv
  check rm prefix/share/sinter/corpus/users.spv prefix/bin/other
  check diff -r --no-dereference "$TREE/" prefix
}

test_blocked_prefix_is_reported() {
  mkdir prefix
  touch prefix/bin
  run 2 install_into prefix
  check_contains "$stderr" "cannot write prefix/bin/sinter"
}

run_tests
