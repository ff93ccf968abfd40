#!/bin/bash
# The two harnesses and the counter must never take a failure for a pass.
source tools/testing/test.sh
readonly SAMPLE=$ROOT/tools/testing/sample

# The verdicts in $stdout, without their causes.
verdicts() { grep -o '^\[[A-Z]*\][^:]*' <<<"$stdout" | tr '\n' ' '; }

check_c_verdicts() {
  mkdir temp
  run 1 env -u TESTBRIDGE_TEST_ONLY TEST_TMPDIR=temp "$1" passes files wrong skips table
  check_eq "$(verdicts)" "[BEGIN] [PASS] passes [PASS] files [FAIL] wrong_check \
[FAIL] wrong_number [FAIL] wrong_string [FAIL] wrong_part [FAIL] wrong_pattern [SKIP] skips \
[FAIL] table/1 [PASS] table/2 [END] "
  check_matches "$stdout" 'sample.c:[0-9]+: 2 \+ 2 == 5: 4 \(0x4\) is not 5'
  check_contains "$stdout" "skips: no peer"
  check_eq "$stderr" ""
  check rmdir temp
}
run_case c_verdicts check_c_verdicts "$SAMPLE"
run_case c_verdicts_sanitized check_c_verdicts "$SAMPLE.sanitized"

test_c_filters() {
  run 0 env TESTBRIDGE_TEST_ONLY=skips "$SAMPLE"
  check_eq "$(verdicts)" "[BEGIN] [SKIP] skips [END] "
  run 1 "$SAMPLE" misspelt
  check_contains "$stderr" "no test case"
}

test_c_crash_names_its_case() {
  run 134 env -u TESTBRIDGE_TEST_ONLY "$SAMPLE" crashes
  check_contains "$stdout" "Died in crashes"
  check_eq "$(verdicts)" "[BEGIN] "
}

test_sanitizers_stop_a_test() {
  run 1 env -u TESTBRIDGE_TEST_ONLY "$SAMPLE.sanitized" overflows
  check_contains "$stderr" "signed integer overflow"
  run 1 env -u TESTBRIDGE_TEST_ONLY "$SAMPLE.sanitized" leaks
  check_contains "$stderr" "LeakSanitizer: detected"
}

test_shell_verdicts() {
  cat >sample.sh <<'EOF'
source "$1/tools/testing/test.sh"
test_a() { run 3 sh -c 'echo out; exit 3'; check_eq "$stdout" out; }
test_b() { check_eq 1 2; }
test_c() { false; true; }
test_d() { skip "no peer"; }
test_e() { run 0 false; }
test_f() { : "$(check_contains abc x)"; }
test_g() { check_matches abc '^b'; }
run_tests
EOF
  run 1 env -u TESTBRIDGE_TEST_ONLY bash sample.sh "$ROOT"
  # Not check_eq, which is under test.
  [[ $(verdicts) == "[BEGIN] [PASS] a [FAIL] b [FAIL] c [SKIP] d \
[FAIL] e [FAIL] f [FAIL] g [END] " ]]
  check_contains "$stdout" "b: sample.sh:3: '1' is not '2'"
  check_contains "$stdout" "c: sample.sh:4: false failed"
}

# check_count BAZEL_STATUS TEST_STATUS LOG EXPECTED: an empty TEST_STATUS is a test that never ran.
check_count() {
  printf '%b' "$3" >"a test.log"
  echo '{"id": {"targetConfigured": {"label": "//:t"}}, "configured": {"testSize": "SMALL"}}' \
    >events
  [[ -z $2 ]] || printf '%s "%s", %s "file://%s"}]}}\n' \
    '{"id": {"testResult": {"label": "//:t"}}, "testResult": {"status":' "$2" \
    '"testActionOutput": [{"name": "test.log", "uri":' "$PWD/a%20test.log" >>events
  run $(($1 != 0)) python3 "$ROOT/tools/testing/count_cases.py" events "$1"
  check_eq "$stdout" "$(printf '%b' "$4")"
}
run_case counts/passes check_count 0 PASSED '[BEGIN]\n[PASS] a\nFAIL x\n[PASS] b\n[END]\n' \
  '2 passed, 0 failed'
run_case counts/skip check_count 0 PASSED '[BEGIN]\n[SKIP] a: why\n[END]\n' \
  'SKIP //:t a: why\n0 passed, 0 failed, 1 skipped'
run_case counts/failure check_count 3 FAILED '[BEGIN]\n[FAIL] a: why\n[END]\n' \
  'FAIL //:t a: why\n0 passed, 1 failed'
run_case counts/crash check_count 3 FAILED '[BEGIN]\n[PASS] a\n' \
  'FAIL //:t: stopped before its last case\n1 passed, 1 failed'
run_case counts/leak check_count 3 FAILED '[BEGIN]\n[PASS] a\n[END]\n' \
  'FAIL //:t: failed outside its cases\n1 passed, 1 failed'
run_case counts/timeout check_count 3 TIMEOUT '[BEGIN]\n' 'FAIL //:t: timed out\n0 passed, 1 failed'
run_case counts/not_run check_count 1 '' '' 'FAIL //:t: did not run\n0 passed, 1 failed'
run_case counts/bazel_failed check_count 1 PASSED '[BEGIN]\n[PASS] a\n[END]\n' \
  'FAIL Bazel exited with status 1\n1 passed, 1 failed'

run_tests
