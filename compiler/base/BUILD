load("//tools/build:defs.bzl", "sn_library", "sn_test")

STRATEGIES = [
    "heap_control",
    "heap_gc",
    "heap_malloc",
]

STRATEGY_SOURCES = [strategy + ".c" for strategy in STRATEGIES]

sn_library(
    name = "base",
    srcs = glob(
        ["*.c"],
        exclude = ["*_test.c"] + STRATEGY_SOURCES,
    ),
    hdrs = glob(["*.h"]),
    linkopts = ["-lm"],
    textual_hdrs = STRATEGY_SOURCES,
    visibility = [
        "//bench:__subpackages__",
        "//compiler:__subpackages__",
    ],
    deps = ["//compiler/include:sinter"],
)

# A program on a table build links one of these in place of heap_default.c.
[sn_library(
    name = strategy,
    srcs = [strategy + ".c"],
    visibility = ["//visibility:public"],
    deps = [":base"],
    alwayslink = True,
) for strategy in STRATEGIES]

sn_library(
    name = "gc_sizes",
    hdrs = ["heap_gc.h"],
    visibility = ["//bench:__subpackages__"],
)

[sn_test(
    name = test[:-2],
    srcs = [test],
    deps = [":base"],
) for test in glob(
    ["*_test.c"],
    exclude = ["heap_gc_test.c"],
)]

sn_test(
    name = "heap_gc_test",
    srcs = ["heap_gc_test.c"],
    deps = [":heap_gc"],
)
