load("//tools/build:defs.bzl", "sn_binary", "sn_library", "sn_test")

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

sn_test(
    name = "rank_test",
    srcs = ["rank_test.c"],
    deps = [":rank"],
)

sn_binary(
    name = "fake-worker",
    testonly = True,
    srcs = ["fake_worker.c"],
    deps = ["//bench/worker:server"],
)

sn_test(
    name = "clocks_test",
    size = "medium",
    srcs = ["clocks_test.c"],
    data = [":fake-worker"],
    deps = [
        ":clocks",
        ":interleave",
        ":rank",
    ],
)
