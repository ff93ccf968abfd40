load("//tools/build:defs.bzl", "sn_library")

package(default_visibility = ["//bench:__subpackages__"])

sn_library(
    name = "count",
    srcs = glob(
        ["*.c"],
        exclude = ["*_test.c"],
    ),
    hdrs = glob(["*.h"]),
    linkopts = [
        "-ldw",
        "-pthread",
    ],
    deps = [
        "//bench/support",
        "//bench/worker:client",
    ],
)
