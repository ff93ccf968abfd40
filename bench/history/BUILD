load("//tools/build:defs.bzl", "sn_library", "sn_test")

package(default_visibility = ["//bench:__subpackages__"])

sn_library(
    name = "metric",
    srcs = [
        "figures.c",
        "metric.c",
    ],
    hdrs = [
        "figures.h",
        "metric.h",
    ],
    linkopts = ["-lz"],
    deps = [
        "//bench/compare",
        "//bench/support",
    ],
)

_HISTORY = [
    "ancestry",
    "database",
    "events",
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

sn_library(
    name = "bisect_search",
    srcs = ["bisect_search.c"],
    hdrs = ["bisect_search.h"],
    deps = ["//bench/support"],
)

sn_library(
    name = "bisect",
    srcs = [
        "bisect.c",
        "bisect_judge.c",
    ],
    hdrs = [
        "bisect.h",
        "bisect_judge.h",
    ],
    deps = [
        ":bisect_search",
        ":metric",
        "//bench/compare",
        "//bench/revision",
        "//bench/support",
    ],
)

sn_test(
    name = "bisect_search_test",
    srcs = ["bisect_search_test.c"],
    deps = [":bisect_search"],
)

sn_library(
    name = "fixture",
    testonly = True,
    srcs = ["fixture.c"],
    hdrs = ["fixture.h"],
    deps = [
        ":history",
        "//tools/testing:test",
    ],
)

[sn_test(
    name = name,
    size = "medium",
    srcs = [name + ".c"],
    deps = [
        ":bisect",
        ":fixture",
    ],
) for name in [
    "durability_test",
    "history_test",
]]
