load("//tools/build:defs.bzl", "sn_library", "sn_test")

exports_files(["binary.h"])

sn_library(
    name = "a6xx",
    srcs = glob(
        ["*.c"],
        exclude = ["*_test.c"],
    ),
    hdrs = glob(["*.h"]),
    textual_hdrs = glob(["*.def"]),
    visibility = [
        "//bench:__subpackages__",
        "//compiler/driver:__pkg__",
    ],
    deps = [
        "//compiler/analysis",
        "//compiler/ir",
        "//compiler/lower",
        "//compiler/machine",
        "//compiler/machine/select",
    ],
)

[sn_test(
    name = test[:-2],
    srcs = [test],
    deps = [":a6xx"],
) for test in glob(["*_test.c"])]

# All that the emulator may know of the back end.
sn_library(
    name = "binary",
    hdrs = ["binary.h"],
    visibility = ["//bench:__subpackages__"],
)
