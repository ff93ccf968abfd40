load("//tools/build:defs.bzl", "sn_library")

package(default_visibility = ["//bench:__subpackages__"])

sn_library(
    name = "clocks",
    hdrs = ["clocks.h"],
    deps = [
        "//bench/corpus",
        "//bench/support",
    ],
)
