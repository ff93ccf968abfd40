#!/bin/bash
# The actions of defs.bzl:
#   action.sh shard BENCH OUT WORKER LISTING FOLDER OPTION...
#   action.sh merge BENCH OUT REPORT ARGUMENT...
# A shader that fails is a result, which the run file records, so status 1 fails no action.
set -euo pipefail

readonly action=$1 bench=$PWD/$2 out=$PWD/$3
shift 3

if [[ $action == merge ]]; then
  report=$1
  shift
  "$bench" merge --out "$out" "$@" >"$report" || (($? == 1))
  exit
fi

# The listing has two lines for each file: its path, then its name. Laid out under their names in
# a new folder, the files give the same run wherever the action executes.
readonly worker=$1 listing=$2 folder=$3
shift 3
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
mkdir -p "$stage/corpus/$folder" "$stage/libexec/sinter"
cp "$worker" "$stage/libexec/sinter/sinter-worker"
while IFS= read -r path && IFS= read -r name; do
  install -D -m 644 -- "$path" "$stage/corpus/$folder/$name"
done <"$listing"
cd "$stage/corpus"
"$bench" run --partial --no-clocks -j 1 --worker ../libexec/sinter/sinter-worker --out "$out" \
  "$@" -- "$folder" >/dev/null || (($? == 1))
