load("//tools/build:defs.bzl", "sn_library", "sn_test")

package(default_visibility = ["//bench:__subpackages__"])

sn_library(
    name = "micro",
    srcs = glob(
        ["*.c"],
        exclude = ["*_test.c"],
    ),
    hdrs = glob(["*.h"]),
    deps = [
        "//bench/clocks:rank",
        "//bench/compare",
        "//bench/count",
        "//bench/measure",
        "//bench/support",
        "//bench/worker:client",
    ],
)

sn_test(
    name = "micro_test",
    srcs = ["micro_test.c"],
    deps = [":micro"],
)
