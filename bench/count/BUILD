load("//tools/build:defs.bzl", "sn_library")

package(default_visibility = ["//bench:__subpackages__"])

sn_library(
    name = "count",
    hdrs = ["count.h"],
    deps = ["//bench/support"],
)
