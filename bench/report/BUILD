load("//tools/build:defs.bzl", "sn_fuzzer", "sn_library")

package(default_visibility = ["//bench:__subpackages__"])

sn_library(
    name = "report",
    srcs = glob(
        ["*.c"],
        exclude = [
            "*_fuzz.c",
            "*_test.c",
        ],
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

sn_fuzzer(
    name = "replies",
    dictionary = "//tools/fuzzing:json.dict",
    linkopts = ["-Wl,--wrap=process_start,--wrap=process_wait"],
    max_bytes = 8192,
    seeds = glob(["testdata/*.replies"]),
    deps = [":report"],
)

sn_fuzzer(
    name = "run",
    dictionary = "//tools/fuzzing:json.dict",
    seeds = glob(["testdata/*.runs"]),
    deps = [":report"],
)
