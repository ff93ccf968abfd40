"""Links libsinter for other programs: an archive and a shared library that export only sinter_*."""

load("@bazel_tools//tools/cpp:toolchain_utils.bzl", "find_cpp_toolchain")

# A symbol that two objects share must be global, so all become one object before any is hidden.
# --unique keeps each function's section apart, so the user's --gc-sections still works on it.
# `D` drops dates and owners. The shared library's file is named for the release in sinter.h.
_LINK = """
set -eu
folder=$1 header=$2 script=$3 soname=$4
shift 4
object=$folder/sinter.o
"$CC" -r -nostdlib -Wl,--unique,--force-group-allocation -o "$object" "$@"
"$OBJCOPY" --wildcard --keep-global-symbol='sinter_*' "$object"
"$AR" qcsD "$folder/libsinter.a" "$object"

release=$(sed -n 's/^#define SINTER_VERSION "[0-9]*\\(.*\\)"/\\1/p' "$header")
"$CC" -shared -o "$folder/$soname$release" "$object" -Wl,-soname,"$soname" \\
  -Wl,--version-script="$script",--gc-sections,--as-needed,-z,defs,-z,relro,-z,now -lm
ln -s "$soname$release" "$folder/$soname"
ln -s "$soname" "$folder/libsinter.so"
rm "$object"
"""

def _libraries_impl(ctx):
    objects = []
    for linker_input in ctx.attr.library[CcInfo].linking_context.linker_inputs.to_list():
        for library in linker_input.libraries:
            objects += library.objects or library.pic_objects or []

    toolchain = find_cpp_toolchain(ctx)
    folder = ctx.actions.declare_directory(ctx.label.name)
    texts = [ctx.file.header, ctx.file.version_script]
    ctx.actions.run_shell(
        command = _LINK,
        arguments = [file.path for file in [folder] + texts] + [ctx.attr.soname] +
                    [file.path for file in objects],
        env = {
            "AR": toolchain.ar_executable,
            "CC": toolchain.compiler_executable,
            "OBJCOPY": toolchain.objcopy_executable,
            "PATH": "/usr/bin:/bin",
        },
        execution_requirements = {"no-cache": ""},  # a cache may turn links into copies
        inputs = objects + texts,
        outputs = [folder],
        mnemonic = "LinkLibraries",
    )
    return [DefaultInfo(files = depset([folder]), runfiles = ctx.runfiles([folder]))]

sn_libraries = rule(
    doc = "A folder with `library` and all that it depends on, static and shared, and their links.",
    implementation = _libraries_impl,
    attrs = {
        "header": attr.label(allow_single_file = True),
        "library": attr.label(providers = [CcInfo]),
        "soname": attr.string(),
        "version_script": attr.label(allow_single_file = True),
        "_cc_toolchain": attr.label(default = "@bazel_tools//tools/cpp:current_cc_toolchain"),
    },
    toolchains = ["@bazel_tools//tools/cpp:toolchain_type"],
)
