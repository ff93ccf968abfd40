load("//tools/build:defs.bzl", "sn_library", "sn_test")

sn_library(
    name = "base",
    srcs = glob(
        ["*.c"],
        exclude = ["*_test.c"],
    ),
    hdrs = glob(["*.h"]),
    linkopts = ["-lm"],
    visibility = [
        "//bench:__subpackages__",
        "//compiler:__subpackages__",
    ],
    deps = ["//compiler/include:sinter"],
)

[sn_test(
    name = test[:-2],
    srcs = [test],
    deps = [":base"],
) for test in glob(["*_test.c"])]
