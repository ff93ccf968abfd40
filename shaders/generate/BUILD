load("//tools/build:defs.bzl", "sn_library", "sn_test")

sn_library(
    name = "generate",
    srcs = glob(
        ["*.c"],
        exclude = ["*_test.c"],
    ),
    hdrs = glob(["*.h"]),
    visibility = ["//visibility:public"],
)

sn_test(
    name = "generate_test",
    srcs = ["generate_test.c"],
    deps = [
        ":generate",
        "//compiler/driver:sinter",
    ],
)
