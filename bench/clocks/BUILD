load("//tools/build:defs.bzl", "sn_library")

package(default_visibility = ["//bench:__subpackages__"])

sn_library(
    name = "rank",
    srcs = [
        "evidence.c",
        "rank.c",
    ],
    hdrs = [
        "evidence.h",
        "rank.h",
    ],
    deps = ["//bench/support"],
)

sn_library(
    name = "interleave",
    srcs = [
        "crew.c",
        "fairness.c",
        "interleave.c",
        "selection.c",
    ],
    hdrs = [
        "crew.h",
        "fairness.h",
        "interleave.h",
        "selection.h",
    ],
    linkopts = ["-lgsl"],
    deps = [
        "//bench/corpus",
        "//bench/support",
        "//bench/worker:client",
    ],
)

sn_library(
    name = "clocks",
    srcs = [
        "pair.c",
        "pair.h",
        "stored.c",
        "warm.c",
        "whole_process.c",
    ],
    hdrs = ["clocks.h"],
    deps = [
        ":interleave",
        ":rank",
        "//bench/corpus",
        "//bench/support",
    ],
)
