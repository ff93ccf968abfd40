"""Lays out the installed tree as one folder, which tools/install copies and tools/bench runs."""

load("@bazel_tools//tools/build_defs/cc:action_names.bzl", "C_COMPILE_ACTION_NAME")
load("@bazel_tools//tools/cpp:toolchain_utils.bzl", "find_cpp_toolchain")
load(":defs.bzl", "LIBRARY_COPTS")

_TOOLCHAIN = {"_cc_toolchain": attr.label(default = "@bazel_tools//tools/cpp:current_cc_toolchain")}

def _compile_flags(ctx, toolchain):
    """The flags of a C compile, from the toolchain and .bazelrc, without those for warnings."""
    features = cc_common.configure_features(
        ctx = ctx,
        cc_toolchain = toolchain,
        requested_features = ctx.features,
        unsupported_features = ctx.disabled_features,
    )
    flags = cc_common.get_memory_inefficient_command_line(
        feature_configuration = features,
        action_name = C_COMPILE_ACTION_NAME,
        variables = cc_common.create_compile_variables(
            feature_configuration = features,
            cc_toolchain = toolchain,
            user_compile_flags = ctx.fragments.cpp.copts + ctx.fragments.cpp.conlyopts + LIBRARY_COPTS,
        ),
    )
    return [
        flag
        for flag in flags
        if (not flag.startswith("-W") or "," in flag) and not flag.endswith('"redacted"')
    ]

_BUILD_INFO = """
set -eu
status() { sed -n "s/^STABLE_$1 //p" "$STATUS"; }
compiler=$("$CC" --version | sed 's/["\\\\]//g; q')
printf '{"version": 1, "revision": "%s", "dirty": %s, "flags": %s, "compiler": "%s"}\\n' \\
  "$(status REVISION)" "$(status DIRTY)" "$FLAGS" "$compiler" >"$OUT"
"""

def _build_info_impl(ctx):
    toolchain = find_cpp_toolchain(ctx)
    ctx.actions.run_shell(
        command = _BUILD_INFO,
        env = {
            "CC": toolchain.compiler_executable,
            "FLAGS": json.encode(" ".join(_compile_flags(ctx, toolchain))),
            "OUT": ctx.outputs.out.path,
            "STATUS": ctx.info_file.path,
        },
        inputs = [ctx.info_file],
        outputs = [ctx.outputs.out],
        mnemonic = "BuildInfo",
    )

sn_build_info = rule(
    doc = "The revision, flags and compiler of this build, as JSON, for run files.",
    implementation = _build_info_impl,
    attrs = dict(_TOOLCHAIN, out = attr.output()),
    fragments = ["cpp"],
    toolchains = ["@bazel_tools//tools/cpp:toolchain_type"],
)

def _manual_impl(ctx):
    folder = ctx.actions.declare_directory(ctx.label.name)
    files = [ctx.file.generator, ctx.file.header, ctx.file.example] + ctx.files.commands
    ctx.actions.run_shell(
        command = 'python3 "$@"',
        arguments = [file.path for file in files[:1] + [folder] + files[1:]],
        inputs = files,
        outputs = [folder],
        mnemonic = "ManPages",
        use_default_shell_env = True,
    )
    return [DefaultInfo(files = depset([folder]))]

sn_manual = rule(
    doc = "A folder of man pages, from the --help of `commands` and the comments in `header`.",
    implementation = _manual_impl,
    attrs = {
        "commands": attr.label_list(),
        "example": attr.label(allow_single_file = True),
        "generator": attr.label(allow_single_file = True),
        "header": attr.label(allow_single_file = True),
    },
)

# Copies, not links: the suite finds its files from the real path of its own executable. Only the
# links within a folder stay links. Bazel makes a folder read-only, and another may be added to it.
_LAY_OUT = """
set -eu
tree=$1
shift
for entry; do
  case $entry in
    */) folder=$tree/$entry; mkdir -p "$folder" ;;
    *) cp -RH "$entry" "$folder"; chmod -R u+w "$folder" ;;
  esac
done
cd "$tree"
files=$(find . ! -type d -printf '%P\\n' | LC_ALL=C sort)
printf '# Installed files, version 1\\n%s\\n' "$files" >share/sinter/manifest.txt
"""

def _tree_impl(ctx):
    tree = ctx.actions.declare_directory(ctx.label.name)
    arguments = [tree.path]
    placed = {}
    for target, folder in ctx.attr.contents.items():
        arguments.append(folder + "/")
        for file in target.files.to_list():
            place = folder + "/" + file.basename
            if place in placed:
                fail("%s and %s would both be %s" % (placed[place].path, file.path, place))
            placed[place] = file
            arguments.append(file.path)
    ctx.actions.run_shell(
        command = _LAY_OUT,
        arguments = arguments,
        inputs = placed.values(),
        execution_requirements = {"no-cache": ""},  # a cache may turn links into copies
        outputs = [tree],
        mnemonic = "LayOut",
        use_default_shell_env = True,
    )
    return [DefaultInfo(files = depset([tree]), runfiles = ctx.runfiles([tree]))]

sn_tree = rule(
    doc = "A folder with the files of each target in `contents`, under the path given for it.",
    implementation = _tree_impl,
    attrs = {"contents": attr.label_keyed_string_dict(allow_files = True)},
)
