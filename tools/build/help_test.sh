#!/bin/bash
# Every command's --help, and the man pages that are made from it.
source tools/testing/test.sh
readonly MAN=$ROOT/tree/share/man
PATH=$ROOT/tree/bin:$PATH
mapfile -t COMMANDS < <(sinter-bench --help | sed -n '/^Commands:/,/^$/s/^  \([^ ]*\).*/\1/p')

# Sets $page to the text of a man page, on one line with single spaces. groff must not warn.
render() {
  run 0 groff -man -ww -Tutf8 -P-cbou "$1"
  check_eq "$stderr" ""
  page=$(tr -s ' \n' ' ' <<<"$stdout")
}

# check_help WORD...: the words that name a command.
check_help() {
  local name="$*" help line
  run 0 "$@" -h
  help=$stdout
  run 0 "$@" --help
  check_eq "$stdout$stderr" "$help"
  check_matches "$help" "^Usage: $name "
  check_matches "$help" $'\nExamples?:\n'"  $name "
  check_eq "$(awk 'length > 100 || / $/' <<<"$help")" ""

  # Options are taken in order, so --help is reached only if the example's own are right.
  while IFS= read -r line; do
    check xargs "$1" <<<"${line#"  $1"} --help" >/dev/null
  done < <(sed '1,/^Examples\?:/d' <<<"$help")

  render "$MAN/man1/${name// /-}.1"
  while IFS= read -r line; do
    check_contains "$page" "$line"
  done < <(sed -E 's/^(Usage:|Exit status:?|(Options|Commands|Examples?):$)//; s/`//g' <<<"$help" |
    tr -s ' ')
}

run_case help/sinter check_help sinter
run_case help/sinter-bench check_help sinter-bench
for command in "${COMMANDS[@]}"; do
  run_case "help/$command" check_help sinter-bench "$command"
done

test_each_command_has_one_page() {
  check test "${#COMMANDS[@]}" -ge 13
  check_eq "$(find "$MAN/man1/" -type f | wc -l)" $((${#COMMANDS[@]} + 2))
}

test_library_page_has_every_function_and_type() {
  render "$MAN/man3/sinter.3"
  while read -r name; do
    [[ $name == SINTER_H ]] || check_contains "$page" "$name"
  done < <(grep -owE '(sinter|SINTER)_\w+' "$ROOT/tree/include/sinter.h" | sort -u)
}

run_tests
