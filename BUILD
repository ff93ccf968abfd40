load("//tools/build:defs.bzl", "sn_sh_test")
load("//tools/build:library.bzl", "sn_libraries")
load("//tools/build:tree.bzl", "sn_build_info", "sn_manual", "sn_tree")

exports_files(
    [
        ".bazelrc",
        "README.md",
        "docs/optimiser.md",
    ],
    visibility = ["//tools/trials:__pkg__"],
)

# What tools/install installs and tools/bench runs.
sn_tree(
    name = "tree",
    contents = {
        "LICENSE": "share/doc/sinter",
        "//examples:compile.c": "share/doc/sinter/examples",
        ":build.json": "share/sinter",
        ":lib": ".",
        ":man": "share",
        ":sinter.pc": "lib/pkgconfig",
        "//bench:libexec": "libexec/sinter",
        "//bench:sinter-bench": "bin",
        "//compiler/a6xx:binary.h": "share/sinter/formats/a6xx",
        "//compiler/cli:sinter": "bin",
        "//compiler/include:sinter.h": "include",
        "//compiler/v3d:binary.h": "share/sinter/formats/v3d",
        "//shaders:corpus": "share/sinter/corpus",
    },
    visibility = ["//bench:__subpackages__", "//shaders:__pkg__"],
)

sn_libraries(
    name = "lib",
    header = "//compiler/include:sinter.h",
    library = "//compiler/driver:sinter",
    soname = "libsinter.so.0",  # raised when a program built before would no longer work
    version_script = "//tools/build:sinter.map",
)

sn_manual(
    name = "man",
    commands = [
        "//bench:sinter-bench",
        "//compiler/cli:sinter",
    ],
    example = "//examples:compile.c",
    generator = "//tools/build:man_pages.py",
    header = "//compiler/include:sinter.h",
)

sn_build_info(
    name = "build_info",
    out = "build.json",
    visibility = ["//visibility:public"],
)

genrule(
    name = "pkg_config",
    srcs = [
        "//compiler/include:sinter.h",
        "//tools/build:sinter.pc.in",
    ],
    outs = ["sinter.pc"],
    cmd = """
header=$(location //compiler/include:sinter.h)
version=$$(sed -n 's/^#define SINTER_VERSION "\\(.*\\)"/\\1/p' $$header)
sed "s/@VERSION@/$$version/" $(location //tools/build:sinter.pc.in) >$@
""",
)

[sn_sh_test(
    name = name,
    size = "medium",
    srcs = ["//tools/build:%s.sh" % name],
    data = [
        ":tree",
        "//tools/build:scripts",
    ],
) for name in [
    "help_test",
    "library_test",
    "missing_tools_test",
    "package_test",
    "tree_test",
]]
