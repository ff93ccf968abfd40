load("//tools/build:defs.bzl", "sn_library", "sn_test")

sn_library(
    name = "analysis",
    srcs = glob(
        ["*.c"],
        exclude = ["*_test.c"],
    ),
    hdrs = glob(["*.h"]),
    textual_hdrs = glob(["*.def"]),
    visibility = [
        "//bench:__subpackages__",
        "//compiler:__subpackages__",
        "//tools/rules:__pkg__",
    ],
    deps = ["//compiler/ir"],
)

[sn_test(
    name = test[:-2],
    srcs = [test],
    deps = [
        ":analysis",
        "//compiler/testing",
        "//compiler/testing:random_module",
    ],
) for test in glob(["*_test.c"])]
