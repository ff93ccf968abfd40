load("//tools/build:defs.bzl", "sn_library", "sn_test")

sn_library(
    name = "machine",
    srcs = glob(
        ["*.c"],
        exclude = ["*_test.c"],
    ),
    hdrs = glob(["*.h"]),
    visibility = [
        "//bench:__subpackages__",
        "//compiler/a6xx:__pkg__",
        "//compiler/driver:__pkg__",
        "//compiler/machine:__subpackages__",
        "//compiler/v3d:__pkg__",
    ],
    deps = [
        "//compiler/base",
    ],
)

[sn_test(
    name = test[:-2],
    srcs = [test],
    deps = [":machine"],
) for test in glob(["*_test.c"])]
