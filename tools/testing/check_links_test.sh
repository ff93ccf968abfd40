#!/bin/bash
# The checker of links that tools/lint runs over the checkout.
source tools/testing/test.sh

readonly check_links=(python3 -B "$ROOT/tools/testing/check_links.py") manual=docs

write_page() {
  mkdir "$manual"
  cat >"$manual/page.md" <<'END'
# What `-O` assumes, and why?
## Limits
## Limits
```sh
# a comment
```
END
}

test_sound_links_pass() {
  write_page
  cat >README.md <<END
# Top
[a]($manual/page.md#what--o-assumes-and-why) [b]($manual/page.md#limits-1) [c](#top) [d]($manual)
[e](https://example.org/x.md) \`f[1](x)\` \`compiler/NAME/binary.h\`
\`\`\`
[g](nowhere.md)
\`\`\`
END
  echo "// See $manual/page.md." >code.c
  run 0 "${check_links[@]}" README.md code.c
  check_eq "$stdout" ""
}

test_each_fault_is_named_with_its_line() {
  write_page
  cat >"$manual/other.md" <<'END'
```
code
```
[a](gone.md)
[b](page.md#a-comment)
`compiler/gone.c`
END
  echo "// See $manual/gone.md." >code.c
  run 1 "${check_links[@]}" "$manual/other.md" code.c
  check_contains "$stdout" "other.md:4: gone.md does not exist"
  check_contains "$stdout" "other.md:5: page.md has no heading #a-comment"
  check_contains "$stdout" "other.md:6: compiler/gone.c does not exist"
  check_contains "$stdout" "code.c:1: $manual/gone.md does not exist"
}

run_tests
