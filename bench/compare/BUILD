load("//tools/build:defs.bzl", "sn_fuzzer", "sn_library", "sn_test")

package(default_visibility = ["//bench:__subpackages__"])

sn_library(
    name = "compare",
    srcs = glob(
        ["*.c"],
        exclude = [
            "*_fuzz.c",
            "*_test.c",
        ],
    ),
    hdrs = glob(["*.h"]),
    deps = [
        "//bench/clocks",
        "//bench/corpus",
        "//bench/layout",
        "//bench/measure",
        "//bench/revision",
        "//bench/support",
    ],
)

sn_test(
    name = "compare_test",
    srcs = ["compare_test.c"],
    data = ["//reports:thresholds.json"],
    deps = [":compare"],
)

sn_fuzzer(
    name = "thresholds",
    dictionary = "//tools/fuzzing:json.dict",
    max_bytes = 2048,
    seeds = ["//reports:thresholds.json"],
    deps = [":compare"],
)
