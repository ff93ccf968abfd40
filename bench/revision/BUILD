load("//tools/build:defs.bzl", "sn_library")

package(default_visibility = ["//bench:__subpackages__"])

sn_library(
    name = "revision",
    srcs = glob(
        ["*.c"],
        exclude = ["*_test.c"],
    ),
    hdrs = glob(["*.h"]),
    deps = [
        "//bench/corpus",
        "//bench/measure",
        "//bench/support",
    ],
)
