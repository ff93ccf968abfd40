#!/bin/bash
# What the rule compiler accepts, and how it refuses the rest.
# shellcheck source=tools/testing/test.sh
source tools/testing/test.sh

COMPILE=$ROOT/tools/rules/compile_rules.sanitized

# refuses TEXT MESSAGE
refuses() {
  printf '%b\n' "$1" >my.txt
  run 1 "$COMPILE" my.txt
  check_contains "$stderr" "my.txt:$2"
  check_eq "$stdout" ""
}

test_a_bom_and_crlf_change_nothing() {
  printf '// zero\n{iadd | isub}(x, 0)\n  -> x\n' >clean.txt
  printf '\xef\xbb\xbf// zero\r\n{iadd | isub}(x, 0) \r\n\t-> x' >'as saved.txt'
  run 0 "$COMPILE" clean.txt
  check_contains "$stdout" "case SN_OP_ISUB:"
  local clean=$stdout
  run 0 "$COMPILE" 'as saved.txt'
  check_eq "$stdout" "$clean"
}

test_bad_syntax() {
  refuses '\niad(x, 0) -> x' "2:1: no operation is called 'iad'"
  refuses 'iadd(x) -> x' "1:1: iadd takes 2 sources"
  refuses 'iadd(x, 0)\n-> x' "1:11: expected '->', but the statement ends"
  refuses 'iadd(x, 0) -> y' "1:15: the pattern does not bind 'y'"
  refuses 'iadd(x, 0q) -> x' "1:9: expected a number"
  refuses 'fadd(x, 0) -> x needs luck' "1:23: expected finite,"
  refuses '{iadd | isub}(x, 0) -> {x | x | x}' "1:24: 3 choices here, but 2 before"
  refuses '{iadd | isub(x, 0) -> x' "1:1: this '{' is not closed"
}

test_bad_types() {
  refuses 'iadd(fnegate(x), 0) -> x' "1:1: no type suits 'iadd'"
  refuses 'dpdx(#a) -> 0' "1:1: rules cannot use dpdx"
  refuses 'iadd(x, y) -> x if iequal(y, 0)' "1:20: a condition can use only constants"
  refuses 'iadd(x, 0) -> x if iequal(1, 1)' "1:20: the pattern does not tell the type"
}

test_rules_that_could_cost_code() {
  refuses 'isub(x, y) -> iadd(x, snegate(y))' "1:15: the result has more instructions"
  refuses 'iadd(not(x), not(y)) -> isub(-2, iadd(x, y))' "1:25: this pays only if"
}

test_rules_that_could_loop() {
  refuses 'iadd(x, y) -> iadd(y, x)' "1:15: the result is no smaller"
  refuses 'isub(x, #a) -> iadd(x, snegate(a))\niadd(x, #a) -> isub(x, snegate(a))' \
    "2:16: the result is no smaller"
  refuses 'imul(x, 2) -> iadd(x, x)' "1:15: the result repeats a variable"
  refuses 'not(x) -> isub(-1, x)' "1:11: the result is larger"
}

test_a_missing_file() {
  run 1 "$COMPILE" absent.txt
  check_contains "$stderr" "absent.txt: No such file"
}

run_tests
