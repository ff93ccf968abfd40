#!/bin/bash
# Runs each subcommand with a PATH that lacks one program that it needs. It must name the Debian
# package and exit with 2, and do so before it builds anything: the repository here cannot be built.
source tools/testing/test.sh
readonly BENCH=$ROOT/tree/bin/sinter-bench REPOSITORY=$TEST_TMPDIR/repository
readonly PROGRAMS=$TEST_TMPDIR/programs
export HOME=$TEST_TMPDIR

mkdir "$PROGRAMS"
for program in as bash cc env gcc git glslangValidator hyperfine ld pahole sh valgrind{,.bin}; do
  ln -s "/usr/bin/$program" "$PROGRAMS"
done

git init --quiet "$REPOSITORY"
printf '#version 450\nvoid main() {}\n' >"$REPOSITORY/a.frag"
cp "$ROOT/tree/share/sinter/corpus/ui.vert.spv" "$REPOSITORY/a.spv"
for file in a.frag a.spv; do
  git -C "$REPOSITORY" add $file
  git -C "$REPOSITORY" -c user.name=test -c user.email=test@example.invalid commit --quiet -m $file
done

# run_without PROGRAM STATUS ARGUMENT...
run_without() {
  cp -R "$PROGRAMS" path
  cp -RT "$REPOSITORY" .
  rm "path/$1"
  run "$2" env PATH="$PWD/path" SINTER_CACHE="$PWD/cache" "$BENCH" "${@:3}"
}

# check_names_package PROGRAM PACKAGE ARGUMENT...
check_names_package() {
  run_without "$1" 2 "${@:3}"
  check_contains "$stderr" "$1"
  check_contains "$stderr" "the Debian package $2"
}

# needs PROGRAM PACKAGE COMMAND_LINE...
needs() {
  local line words
  for line in "${@:3}"; do
    read -ra words <<<"$line"
    run_case "$1/${line// /_}" check_names_package "$1" "$2" "${words[@]}"
  done
}

readonly OF_REVISIONS=("compare HEAD~1 HEAD" track "bisect HEAD~1 HEAD")
needs valgrind valgrind "${OF_REVISIONS[@]}" "run --simulate" allocators scaling micro
needs pahole dwarves "${OF_REVISIONS[@]}" run
needs git git "${OF_REVISIONS[@]}" report "structs --base HEAD"
needs gcc gcc "${OF_REVISIONS[@]}" "structs --base HEAD"
needs cc gcc "structs --suggest"
needs glslangValidator glslang-tools {run,check,peers,allocators}" a.frag" \
  "structs --heat --corpus a.frag" "${OF_REVISIONS[@]/%/ a.frag}"

# These two can do without, and say what they left out.
test_run_goes_on_without_valgrind() {
  run_without valgrind 0 run a.spv --no-clocks
  check_contains "$stderr" "the Debian package valgrind"
}

test_structs_goes_on_without_pahole() {
  run_without pahole 0 structs --match sn_src
  check_contains "$stdout" "the Debian package dwarves"
}

run_tests
