"""Lays out the installed tree as one folder, which tools/install copies and tools/bench runs."""

load("@bazel_tools//tools/build_defs/cc:action_names.bzl", "C_COMPILE_ACTION_NAME")
load("@bazel_tools//tools/cpp:toolchain_utils.bzl", "find_cpp_toolchain")

_TOOLCHAIN = {"_cc_toolchain": attr.label(default = "@bazel_tools//tools/cpp:current_cc_toolchain")}

def _archive_impl(ctx):
    objects = []
    for linker_input in ctx.attr.library[CcInfo].linking_context.linker_inputs.to_list():
        for library in linker_input.libraries:
            objects += library.objects or library.pic_objects or []

    # `q` appends, so objects of one name from two packages both stay; `D` drops dates and owners.
    ctx.actions.run(
        executable = find_cpp_toolchain(ctx).ar_executable,
        arguments = ["qcsD", ctx.outputs.out.path] + [file.path for file in objects],
        inputs = objects,
        outputs = [ctx.outputs.out],
        mnemonic = "Archive",
    )

sn_archive = rule(
    doc = "One static library with the objects of `library` and all that it depends on.",
    implementation = _archive_impl,
    attrs = dict(_TOOLCHAIN, library = attr.label(providers = [CcInfo]), out = attr.output()),
    toolchains = ["@bazel_tools//tools/cpp:toolchain_type"],
)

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
            user_compile_flags = ctx.fragments.cpp.copts + ctx.fragments.cpp.conlyopts,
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

# Copies, not links: the suite finds its files from the real path of its own executable.
_LAY_OUT = """
set -eu
tree=$1
shift
for entry; do
  case $entry in
    */) folder=$tree/$entry; mkdir -p "$folder" ;;
    *) cp -RL "$entry" "$folder" ;;
  esac
done
cd "$tree"
files=$(find . -type f -printf '%P\\n' | LC_ALL=C sort)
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
