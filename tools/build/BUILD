# Bazel macros and rules, and what the scripts in tools/ share.
package(default_visibility = ["//:__pkg__"])

exports_files([
    "sinter.pc.in",
    "tree_test.sh",
])

filegroup(
    name = "scripts",
    srcs = [
        "common.sh",
        "copy_tree.sh",
    ],
)
