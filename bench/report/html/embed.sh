#!/bin/bash
# Usage: embed.sh STYLE SCRIPT...
# Prints the C file behind assets.h. A page that is one file cannot import, so the scripts are
# joined, in order, into one module: their top-level names must differ, and only functions may use
# what another script declares, but for dom.js.
set -euo pipefail

# as_array NAME: standard input as a C string of any length.
as_array() {
  echo "const unsigned char $1[] = {"
  od -An -v -tu1 | sed 's/[0-9]\+/&,/g'
  echo "0};"
}

if grep -niE '</(script|style)|<!--' "$@" >&2; then
  echo "embed.sh: the text above would end the element that holds it" >&2
  exit 1
fi
echo '#include "bench/report/html/assets.h"'
as_array html_style <"$1"
sed '/^import .*;$/d; s/^export //' "${@:2}" | as_array html_script
