load("//compiler/testing:defs.bzl", "sn_file_tests")
load("//tools/build:defs.bzl", "sn_library", "sn_test")

sn_library(
    name = "lower",
    srcs = glob(
        ["*.c"],
        exclude = ["*_test.c"],
    ),
    hdrs = glob(["*.h"]),
    visibility = [
        "//bench:__subpackages__",
        "//compiler/a6xx:__pkg__",
        "//compiler/driver:__pkg__",
        "//compiler/machine/select:__pkg__",
        "//compiler/v3d:__pkg__",
    ],
    deps = [
        "//compiler/analysis",
        "//compiler/opt",
    ],
)

sn_file_tests(srcs = glob(["*.sir"]))

sn_test(
    name = "policies_test",
    srcs = ["policies_test.c"],
    deps = [
        ":lower",
        "//compiler/spirv",
        "//compiler/testing",
    ],
)
