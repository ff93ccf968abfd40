"""Gathers what a fuzzer starts from in one folder: seeds/, max_bytes and perhaps dictionary."""

_GATHER = """
set -eu
out=$1 max_bytes=$2 dictionary=$3 generator=$4
shift 4
mkdir -p "$out/seeds"
echo "$max_bytes" >"$out/max_bytes"
[ -z "$dictionary" ] || cp "$dictionary" "$out/dictionary"
[ -z "$generator" ] || exec "$generator" "$out/seeds" "$@"
[ $# = 0 ] || cp --backup=numbered "$@" "$out/seeds"
"""

def _fuzz_inputs_impl(ctx):
    out = ctx.actions.declare_directory(ctx.label.name)
    dictionary, generator = ctx.file.dictionary, ctx.executable.generator
    args = ctx.actions.args()
    args.add_all([out.path, ctx.attr.max_bytes, dictionary or "", generator or ""])
    args.add_all(ctx.files.seeds)
    ctx.actions.run_shell(
        command = _GATHER,
        arguments = [args],
        inputs = ctx.files.seeds + ctx.files.dictionary,
        tools = [generator] if generator else [],
        outputs = [out],
        mnemonic = "FuzzInputs",
    )
    return [DefaultInfo(files = depset([out]), runfiles = ctx.runfiles([out]))]

fuzz_inputs = rule(
    implementation = _fuzz_inputs_impl,
    attrs = {
        "seeds": attr.label_list(allow_files = True),
        "generator": attr.label(executable = True, allow_files = True, cfg = "target"),
        "dictionary": attr.label(allow_single_file = True),
        "max_bytes": attr.int(mandatory = True),
    },
)
