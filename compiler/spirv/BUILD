load("//tools/build:defs.bzl", "sn_library", "sn_sh_test", "sn_test")

sn_library(
    name = "spirv",
    srcs = glob(
        ["*.c"],
        exclude = ["*_test.c"],
    ),
    hdrs = glob(["*.h"]),
    textual_hdrs = ["spellings.def"],
    visibility = [
        "//bench:__subpackages__",
        "//compiler/driver:__pkg__",
        "//compiler/lower:__pkg__",  # for a test
    ],
    deps = ["//compiler/analysis"],
)

[sn_test(
    name = test[:-2],
    srcs = [test],
    deps = [
        ":spirv",
        "//compiler/testing",
    ],
) for test in glob(["*_test.c"])]

sn_sh_test(
    name = "round_trip_test",
    size = "medium",
    srcs = ["disassemble_test.sh"],
    data = [
        "//compiler/cli:sinter",
        "//shaders:corpus",
        "//shaders:features",
    ],
)

sn_sh_test(
    name = "edge_cases_test",
    srcs = ["edge_cases_test.sh"],
    data = ["//compiler/cli:sinter.sanitized"],
)
