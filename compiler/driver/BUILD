load("//tools/build:defs.bzl", "sn_library")

sn_library(
    name = "sinter",
    srcs = glob(
        ["*.c"],
        exclude = ["*_test.c"],
    ),
    hdrs = glob(["*.h"]),
    textual_hdrs = glob(["*.def"]),
    visibility = ["//visibility:public"],
    deps = [
        "//compiler/lower",
        "//compiler/opt",
        "//compiler/spirv",
    ],
)
