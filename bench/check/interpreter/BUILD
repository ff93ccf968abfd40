load("//tools/build:defs.bzl", "sn_library", "sn_test")

sn_library(
    name = "interpreter",
    srcs = glob(
        [
            "*.c",
            "*.h",
        ],
        exclude = [
            "*_test.c",
            "interpreter.h",
            "texture_unit.h",
            "trial.*",
        ],
    ),
    hdrs = [
        "interpreter.h",
        "texture_unit.h",
    ],
    linkopts = ["-lm"],
    textual_hdrs = ["operations.def"],
    visibility = ["//bench:__subpackages__"],
    deps = [
        "//bench/check:arrayed",
        "//bench/check:workload",
        "//compiler/ir",
    ],
)

sn_library(
    name = "trial",
    testonly = True,
    srcs = ["trial.c"],
    hdrs = ["trial.h"],
    deps = [
        ":interpreter",
        "//compiler/analysis",
        "//compiler/testing",
    ],
)

[sn_test(
    name = test[:-2],
    srcs = [test],
    deps = [":trial"],
) for test in glob(["*_test.c"])]
