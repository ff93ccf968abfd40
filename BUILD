load("//tools/build:defs.bzl", "sn_sh_test")
load("//tools/build:tree.bzl", "sn_archive", "sn_build_info", "sn_tree")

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
        ":build.json": "share/sinter",
        ":libsinter.a": "lib",
        ":sinter.pc": "lib/pkgconfig",
        "//bench:libexec": "libexec/sinter",
        "//bench:sinter-bench": "bin",
        "//compiler/cli:sinter": "bin",
        "//compiler/include:sinter.h": "include",
        "//shaders:corpus": "share/sinter/corpus",
    },
    visibility = ["//bench:__subpackages__", "//shaders:__pkg__"],
)

sn_archive(
    name = "archive",
    out = "libsinter.a",
    library = "//compiler/driver:sinter",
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

sn_sh_test(
    name = "tree_test",
    size = "medium",
    srcs = ["//tools/build:tree_test.sh"],
    data = [
        ":tree",
        "//tools/build:scripts",
    ],
)
