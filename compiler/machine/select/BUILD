load("//tools/build:defs.bzl", "sn_library")

# What every target's selection asks of the lowered module.
sn_library(
    name = "select",
    srcs = glob(["*.c"]),
    hdrs = glob(["*.h"]),
    visibility = [
        "//compiler/a6xx:__pkg__",
        "//compiler/v3d:__pkg__",
    ],
    deps = [
        "//compiler/analysis",
        "//compiler/ir",
        "//compiler/lower",
        "//compiler/machine",
    ],
)
