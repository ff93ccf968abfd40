load("//tools/build:defs.bzl", "sn_library", "sn_test")

package(default_visibility = ["//bench:__subpackages__"])

sn_library(
    name = "peers",
    srcs = glob(
        ["*.c"],
        exclude = ["*_test.c"],
    ),
    hdrs = glob(["*.h"]),
    linkopts = ["-lcsv"],
    deps = [
        "//bench/corpus",
        "//bench/measure",
        "//bench/support",
        "//bench/worker:client",
    ],
)

sn_test(
    name = "cold_test",
    srcs = ["cold_test.c"],
    deps = [":peers"],
)

sn_test(
    name = "driver_test",
    srcs = ["driver_test.c"],
    deps = [":peers"],
)
