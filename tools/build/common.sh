# shellcheck shell=bash
# What every script in tools/ shares: where things are, and how to fail.

# shellcheck disable=SC2034 # for the scripts
ROOT=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
SINTER_PEERS=$(realpath -ms "${SINTER_PEERS:-${XDG_CACHE_HOME:-$HOME/.cache}/sinter/peers}")
export SINTER_PEERS
[[ -z ${SINTER_OUTPUT_BASE:-} ]] || SINTER_OUTPUT_BASE=$(realpath -m "$SINTER_OUTPUT_BASE")

# die MESSAGE: ends the script with the status for wrong usage or a broken set-up.
die() {
  echo "tools/${0##*/}: $*" >&2
  exit 2
}

# Prints the comment that opens the running script, and exits, if the first argument asks for help.
offer_help() {
  [[ ${1:-} == -h || ${1:-} == --help ]] || return 0
  sed -n '1d; /^#/!q; s/^# \?//p' "$0"
  exit 0
}
