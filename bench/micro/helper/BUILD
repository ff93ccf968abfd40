load("//tools/build:defs.bzl", "sn_binary", "sn_library", "sn_test")

package(default_visibility = ["//bench:__subpackages__"])

# So that a loop's speed does not depend on where the linker puts it.
ALIGNED = [
    "-falign-functions=64",
    "-falign-loops=64",
]

sn_library(
    name = "shim",
    srcs = ["shim.cc"],
    hdrs = ["shim.h"],
    copts = ALIGNED,
    linkopts = ["-lbenchmark"],
)

sn_library(
    name = "harness",
    srcs = [
        "allocate.c",
        "harness.c",
        "proof.c",
    ],
    hdrs = [
        "benchmark.h",
        "harness.h",
        "proof.h",
    ],
    copts = ALIGNED,
    linkopts = ["-ldl"],
    deps = [
        ":shim",
        "//bench/support",
        "//compiler/ir",
    ],
)

sn_library(
    name = "main",
    srcs = ["main.c"],
    deps = [
        ":harness",
        "//bench/worker:server",
    ],
    alwayslink = True,
)

sn_library(
    name = "heap_topics",
    srcs = ["heap_topics.c"],
    deps = [":main"],
    alwayslink = True,
)

sn_binary(
    name = "sinter-micro",
    srcs = [
        "all_topics.c",
        "copy.c",
        "empty.c",
        "numbering.c",
        "pointer_uses.c",
        "program.c",
        "program.h",
        "serialise.c",
        "uses.c",
        "walk.c",
    ],
    copts = ALIGNED,
    deps = [
        ":main",
        "//compiler/analysis",
        "//compiler/opt",
    ],
)

# Each strategy's heap, and the library that replaces glibc's malloc.
STRATEGIES = {
    "control": ("control", []),
    "gc": ("gc", []),
    "malloc": ("malloc", []),
    "jemalloc": ("malloc", ["-ljemalloc"]),
}

[cc_binary(
    name = "sinter-micro-" + strategy,
    linkopts = libraries,
    deps = [
        ":heap_topics.table",
        "//compiler/base:heap_%s.table" % heap,
    ],
) for strategy, (heap, libraries) in STRATEGIES.items()]

filegroup(
    name = "programs",
    srcs = [":sinter-micro"] + [":sinter-micro-" + strategy for strategy in STRATEGIES],
)

sn_test(
    name = "shim_test",
    srcs = ["shim_test.c"],
    deps = [":harness"],
)
