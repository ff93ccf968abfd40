load("//tools/build:defs.bzl", "sn_fuzzer", "sn_library", "sn_test")

sn_library(
    name = "ir",
    srcs = glob(
        ["*.c"],
        exclude = [
            "*_fuzz.c",
            "*_test.c",
        ],
    ),
    hdrs = glob(["*.h"]),
    textual_hdrs = glob(["*.def"]),
    visibility = [
        "//bench:__subpackages__",
        "//compiler:__subpackages__",
    ],
    deps = ["//compiler/base"],
)

[sn_test(
    name = test[:-2],
    srcs = [test],
    deps = [
        ":ir",
        "//compiler/analysis",
        "//compiler/testing",
        "//compiler/testing:random_module",
    ],
) for test in glob(["*_test.c"])]

SEEDS = [
    "//compiler/lower:file_cases",
    "//compiler/opt:file_cases",
    "//shaders:features",
]

sn_fuzzer(
    name = "ir_text",
    generator = "//compiler/testing:text-seeds",
    max_bytes = 8192,
    seeds = SEEDS,
    deps = ["//compiler/driver:sinter"],
)

sn_fuzzer(
    name = "serialised",
    generator = "//compiler/testing:serialised-seeds",
    max_bytes = 4096,
    seeds = SEEDS,
    deps = [
        ":ir",
        "//compiler/analysis",
    ],
)
