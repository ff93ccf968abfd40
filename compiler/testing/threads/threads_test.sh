#!/bin/bash
# Many contexts at once, and `sinter -j`: under ThreadSanitizer, and against one thread's output.
source tools/testing/test.sh
readonly HERE=$ROOT/compiler/testing/threads SHIPPED=$ROOT/compiler/cli/sinter
mapfile -t CORPUS < <(find "$ROOT/shaders/" -name '*.spv' | sort)
export TSAN_OPTIONS="halt_on_error=1 exitcode=66 atexit_sleep_ms=0"

test_contexts_share_nothing() {
  run 0 "$HERE/contexts" apart "${CORPUS[@]}"
  check_eq "$stderr" ""
  check_matches "$(uniq -c <<<"$stdout")" '^ *4 ([0-9]+) compiled, ([0-9]+) refused, [0-9a-f]+$'
  check test "${BASH_REMATCH[1]}" -gt $((${#CORPUS[@]} * 2))
  check test "${BASH_REMATCH[2]}" -ge "${#CORPUS[@]}"
}

test_a_race_inside_the_library_is_seen() {
  run 66 "$HERE/contexts" shared "${CORPUS[0]}"
  check_matches "$stderr" "SUMMARY: ThreadSanitizer: data race .*compiler/driver/"
}

# Fills ./in with every STEPth module of the corpus, and a bad input after each.
gather_inputs() {
  mkdir in
  for ((i = 0; i < ${#CORPUS[@]}; i += $1)); do
    ln -s "${CORPUS[i]}" "in/$i-a.spv"
    case $((i / $1 % 3)) in
      0) head -c 400 "${CORPUS[i]}" >"in/$i-b.spv" ;;
      1) ln -s missing "in/$i-b.spv" ;;
      2) echo "not a module" >"in/$i-b.spv" ;;
    esac
  done
}

# record FOLDER TARGET COMMAND...: keeps the files, each stream, and both streams in one.
record() {
  mkdir "$1"
  cd "$1" || fail "cannot enter $1"
  "${@:3}" --target="$2" --stats --out-dir files ../in/* >stdout 2>stderr || check_eq $? 1
  "${@:3}" --target="$2" --emit=asm ../in/* >both 2>&1 || check_eq $? 1
  cd ..
}

# check_same_as_one_thread STEP TARGET COMMAND...
check_same_as_one_thread() {
  gather_inputs "$1"
  record one "$2" "$SHIPPED"
  record many "${@:2}"
  check diff -r one many
  check test "$(find many/files -type f | wc -l)" -gt $((${#CORPUS[@]} / $1 / 2))
  check test "$(wc -l <many/stderr)" -ge $((${#CORPUS[@]} / $1))
}

# within KIB COMMAND...
within() (
  ulimit -v "$1"
  exec "${@:2}"
)

for target in spirv a6xx v3d; do
  run_case "same_output/$target" check_same_as_one_thread 1 $target "$SHIPPED" -j 7
  run_case "no_race/$target" check_same_as_one_thread 5 $target "$HERE/sinter" -j 4
done
for kib in 131072 2097152 20000000; do
  for threads in 4 64; do
    run_case "address_space/$kib/$threads" check_same_as_one_thread 2 a6xx \
      within $kib "$SHIPPED" -j $threads
  done
done

# Threads that had reserved all the address space would leave none to read these into.
test_every_thread_has_room_for_a_large_input() {
  truncate -s 100M large.spv
  local inputs=(large.spv large.spv large.spv large.spv large.spv large.spv)
  run 1 within 2097152 "$SHIPPED" --stats "${inputs[@]}"
  local expected=$stderr
  run 1 within 2097152 "$SHIPPED" -j 6 --stats "${inputs[@]}"
  check_eq "$stderr" "$expected"
}

run_tests
