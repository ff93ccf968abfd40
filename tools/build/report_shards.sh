# shellcheck shell=bash
# `tools/report shards`: builds the sharded run of the built-in corpus against a disk cache of its
# own, each time in a new output base, and holds the merged file against one whole run.

# shard_bazel BASE ARGS...
shard_bazel() {
  SINTER_OUTPUT_BASE=${work:?}/$1 "$ROOT/tools/bazel" "${@:2}"
}

# shard_build BASE LABEL TARGET [FLAG]...: prints a row of the table, and sets `executed`.
shard_build() {
  local base=$1 label=$2 log=$work/actions.json start=$SECONDS cached
  shift 2
  shard_bazel "$base" build --disk_cache="$work/cache" --execution_log_json_file="$log" "$@" \
    2>"$work/log" || die "the build failed: $(tail -n 5 "$work/log")"
  # In each action's record, "mnemonic" comes before "remoteCacheHit".
  read -r executed cached < <(awk '/^  "mnemonic":/ { shard = /"SinterShard"/ }
    shard && /^  "remoteCacheHit":/ { count[/true/]++ }
    END { print count[0] + 0, count[1] + 0 }' "$log")
  printf '| %s | %d | %d | %d s |\n' "$label" "$executed" "$cached" $((SECONDS - start))
}

shard_discard() {
  [[ ! -d $work/$1 ]] || shard_bazel "$1" clean --expunge 2>/dev/null
}

write_shards() {
  local executed bin corpus outside=(--repo_env=SINTER_CORPUS="$work/corpus" @corpus//:run)
  trap 'shard_discard first; shard_discard second; rm -rf "$work"' EXIT
  printf '# Shards as Bazel actions\n\n'
  printf 'Written by tools/report shards at revision %s, on %d cores.\n' \
    "$(git -C "$ROOT" rev-parse --short=12 HEAD)" "$(nproc)"
  printf '[The manual](../docs/large-corpora.md) describes the rules. Actions are counted from\n'
  printf "Bazel's execution log; a time covers the whole build, the compiler's included.\n\n"
  printf '| Build | Shards executed | From the disk cache | Time |\n|---|--:|--:|--:|\n'
  shard_build first "The built-in corpus, with an empty cache" //bench/shards:built-in
  ((executed > 0)) || die "the first build executed no shard"
  shard_discard first
  shard_build second "Again, in a new output base" //bench/shards:built-in
  ((executed == 0)) || die "the second build executed $executed shards"

  shard_bazel second build --disk_cache="$work/cache" //:tree 2>"$work/log" ||
    die "the build failed: $(tail -n 5 "$work/log")"
  bin=$(shard_bazel second info bazel-bin 2>/dev/null)
  SOURCE_DATE_EPOCH=0 "$bin/tree/bin/sinter-bench" run --no-clocks --out "$work/whole.json" >/dev/null
  cmp "$work/whole.json" "$bin/bench/shards/built-in.json" >&2 ||
    die "the merged shards differ from the whole run"

  corpus=$bin/tree/share/sinter/corpus
  mkdir "$work/corpus"
  cp "$corpus"/*.vert.spv "$work/corpus"
  shard_build second "Its vertex shaders, from a folder outside the checkout" "${outside[@]}"
  cp "$corpus/sky.frag.spv" "$work/corpus"
  shard_build second "The same, after one shader is added" "${outside[@]}"
  ((executed == 1)) || die "one new shader executed $executed shards"

  printf "\nThe built-in corpus's merged file equals that of one whole run, byte for byte: %s bytes,\n" \
    "$(wc -c <"$work/whole.json")"
  printf 'SHA-256 %s.\n' "$(sha256sum <"$work/whole.json" | cut -c -64)"
}
