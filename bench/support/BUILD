load("//tools/build:defs.bzl", "sn_library", "sn_test")

package(default_visibility = ["//bench:__subpackages__"])

sn_library(
    name = "support",
    srcs = glob(
        ["*.c"],
        exclude = ["*_test.c"],
    ),
    hdrs = glob(["*.h"]),
    linkopts = [
        "-ljansson",
        "-lm",
        "-lnettle",
    ],
)

sn_test(
    name = "format_test",
    srcs = ["format_test.c"],
    deps = [":support"],
)

sn_test(
    name = "system_test",
    srcs = ["system_test.c"],
    deps = [":support"],
)
