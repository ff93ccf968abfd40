load("//tools/build:defs.bzl", "sn_library")

package(default_visibility = ["//bench:__subpackages__"])

sn_library(
    name = "metric",
    srcs = ["metric.c"],
    hdrs = ["metric.h"],
    deps = [
        "//bench/compare",
        "//bench/support",
    ],
)

_HISTORY = [
    "ancestry",
    "database",
    "events",
    "figures",
    "history",
    "lines",
    "print",
    "store",
    "track",
]

sn_library(
    name = "history",
    srcs = [name + ".c" for name in _HISTORY],
    hdrs = [name + ".h" for name in _HISTORY],
    linkopts = [
        "-lsqlite3",
        "-lz",
    ],
    deps = [
        ":metric",
        "//bench/compare",
        "//bench/corpus",
        "//bench/measure",
        "//bench/revision",
        "//bench/support",
    ],
)
