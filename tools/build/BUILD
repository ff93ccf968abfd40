# Bazel macros and rules, and what the scripts in tools/ share.
package(default_visibility = ["//:__pkg__"])

exports_files(glob(["*_test.sh"]) + [
    "man_pages.py",
    "sinter.map",
    "sinter.pc.in",
])

filegroup(
    name = "scripts",
    srcs = [
        "common.sh",
        "control.in",
        "copy_tree.sh",
        "pack_tree.sh",
    ],
)
