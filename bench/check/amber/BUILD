load("//tools/build:defs.bzl", "sn_library", "sn_test")

package(default_visibility = ["//bench:__subpackages__"])

sn_library(
    name = "amber",
    srcs = glob(
        [
            "*.c",
            "*.h",
        ],
        exclude = ["*_test.c"],
    ),
    deps = [
        "//bench/check:workload",
        "//bench/support",
    ],
)

sn_test(
    name = "script_test",
    srcs = ["script_test.c"],
    deps = [
        ":amber",
        "//bench/check:workload",
        "//bench/support",
    ],
)

sn_test(
    name = "execution_test",
    srcs = ["execution_test.c"],
    deps = [
        ":amber",
        "//bench/check:seed",
        "//bench/check/interpreter",
    ],
)

sn_test(
    name = "verdict_test",
    srcs = ["verdict_test.c"],
    deps = ["//bench/check"],
)
