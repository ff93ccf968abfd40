load("//tools/build:defs.bzl", "sn_library")

package(default_visibility = ["//bench:__subpackages__"])

sn_library(
    name = "report",
    srcs = glob(
        ["*.c"],
        exclude = ["*_test.c"],
    ),
    hdrs = glob(["*.h"]),
    deps = [
        "//bench/compare",
        "//bench/corpus",
        "//bench/heat",
        "//bench/layout",
        "//bench/measure",
        "//bench/peers",
        "//bench/scaling",
        "//bench/support",
    ],
)
