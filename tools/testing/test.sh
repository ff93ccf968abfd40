# shellcheck shell=bash
# The harness for shell tests. It reports cases as test.h does.
#
#   source tools/testing/test.sh
#   test_greets() {
#     run 0 echo hello
#     check_eq "$stdout" hello
#   }
#   run_tests
#
# Each function test_NAME is a case. It runs in a subshell, in a new empty folder, and any command
# that fails unchecked fails it. $ROOT is the folder that holds the test's `data`.
set -uo pipefail

# shellcheck disable=SC2034 # for the tests
ROOT=$PWD
echo "[BEGIN]"

_end_case() {
  printf '[%s] %s: %s\n' "$1" "$_case_name" "${2//$'\n'/$'\n'    }" >"$_case_dir/verdict"
  exit 1
}

# fail CAUSE
fail() {
  local frame=1
  while [[ ${BASH_SOURCE[frame]} == "${BASH_SOURCE[0]}" ]]; do frame=$((frame + 1)); done
  _end_case FAIL "${BASH_SOURCE[frame]##*/}:${BASH_LINENO[frame - 1]}: $*"
}

# skip REASON
skip() { _end_case SKIP "$*"; }

# check COMMAND...: the command succeeds.
check() { "$@" || fail "$* is false"; }

# check_eq ACTUAL EXPECTED
check_eq() { [[ $1 == "$2" ]] || fail "'$1' is not '$2'"; }

# check_contains TEXT PART
check_contains() { [[ $1 == *"$2"* ]] || fail "no '$2' in '$1'"; }

# check_matches TEXT EXTENDED_REGEX
check_matches() { [[ $1 =~ $2 ]] || fail "no match for '$2' in '$1'"; }

# run STATUS COMMAND...: the command exits with STATUS. Sets $stdout and $stderr to what it printed.
run() {
  local expected=$1 status=0
  shift
  "$@" >"$_case_dir/stdout" 2>"$_case_dir/stderr" || status=$?
  # shellcheck disable=SC2034 # for the tests
  stdout=$(tr -d '\0' <"$_case_dir/stdout")
  stderr=$(tr -d '\0' <"$_case_dir/stderr")
  ((status == expected)) || fail "$* exited with $status, not $expected"$'\n'"$stderr"
}

# run_case NAME COMMAND...: runs one case. A data-driven test calls it for each datum, before
# run_tests. It must not be part of a condition, where bash ignores `set -e`.
run_case() {
  local _case_name=$1 _case_dir status
  shift
  [[ $_case_name == *"${TESTBRIDGE_TEST_ONLY:-}"* ]] || return 0
  _case_dir=$(mktemp -d -p "${TEST_TMPDIR:-/tmp}") || exit 2
  mkdir "$_case_dir/work"
  (
    set -eE
    trap 'echo "${BASH_SOURCE[0]##*/}:$LINENO: $BASH_COMMAND failed" >"$_case_dir/error"' ERR
    cd "$_case_dir/work"
    "$@"
  )
  status=$?
  local verdict="[PASS] $_case_name"
  if [[ -f $_case_dir/verdict ]]; then
    verdict=$(<"$_case_dir/verdict")
  elif ((status != 0)); then
    verdict="[FAIL] $_case_name: exit status $status"
    [[ ! -f $_case_dir/error ]] || verdict="[FAIL] $_case_name: $(<"$_case_dir/error")"
  fi
  printf '%s\n' "$verdict"
  _any_ran=1
  [[ $verdict != "[FAIL]"* ]] || _any_failed=1
  chmod -R u+w "$_case_dir"
  rm -rf "$_case_dir"
}

# Runs every test_* function, in the order of their names. It must be the last command.
run_tests() {
  local function
  for function in $(compgen -A function test_); do
    run_case "${function#test_}" "$function"
  done
  ((${_any_ran:-0})) || echo "no test case was selected" >&2
  echo "[END]"
  return $((${_any_failed:-0} || !${_any_ran:-0}))
}
