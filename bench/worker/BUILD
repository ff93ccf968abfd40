load("//tools/build:defs.bzl", "sn_binary", "sn_fuzzer", "sn_library", "sn_test")

package(default_visibility = ["//bench:__subpackages__"])

sn_library(
    name = "channel",
    srcs = ["channel.c"],
    hdrs = ["channel.h"],
    deps = ["//bench/support"],
)

sn_library(
    name = "client",
    srcs = ["client.c"],
    hdrs = ["client.h"],
    deps = [":channel"],
)

sn_library(
    name = "server",
    srcs = ["server.c"],
    hdrs = ["server.h"],
    deps = [":channel"],
)

sn_library(
    name = "strategy",
    srcs = ["strategy.c"],
    hdrs = ["strategy.h"],
    deps = [":client"],
)

sn_library(
    name = "size_class",
    srcs = ["size_class.c"],
    hdrs = ["size_class.h"],
    deps = [
        "//bench/support",
        "//compiler/base:gc_sizes",
    ],
)

sn_library(
    name = "service",
    srcs = [
        "allocator.c",
        "compiler.c",
        "compiler.h",
        "hardware.c",
        "holdings.c",
        "holdings.h",
        "inspect.c",
        "marks.c",
        "memory.c",
        "requests.h",
        "retention.c",
        "service.c",
        "stream.c",
        "time_passes.c",
    ],
    linkopts = ["-pthread"],
    deps = [
        ":server",
        ":size_class",
        "//compiler/include:sinter",
    ],
    alwayslink = True,
)

# All of sinter-worker but libsinter, so that tests can link it with a fake.
sn_library(
    name = "sinter_worker",
    srcs = ["sinter_worker.c"],
    deps = [":service"],
    alwayslink = True,
)

sn_binary(
    name = "sinter-worker",
    deps = [
        ":sinter_worker",
        "//compiler/driver:sinter",
    ],
)

TABLE_STRATEGIES = [
    "control",
    "gc",
    "malloc",
]

# One compile of the table build serves all three. Symbols are enough for counting them.
[cc_binary(
    name = "sinter-worker-" + strategy,
    linkopts = ["-Wl,--strip-debug"],
    deps = [
        ":sinter_worker",
        "//compiler/base:heap_%s.table" % strategy,
        "//compiler/driver:sinter.table",
    ],
) for strategy in TABLE_STRATEGIES]

filegroup(
    name = "table_workers",
    srcs = [":sinter-worker-" + strategy for strategy in TABLE_STRATEGIES],
)

sn_binary(
    name = "spirv-opt-worker",
    srcs = ["spirv_opt_worker.c"],
    linkopts = ["-ldl"],
    deps = [":server"],
)

sn_test(
    name = "client_test",
    srcs = ["client_test.c"],
    data = ["//bench/testing:fake-worker.sanitized"],
    deps = [":client"],
)

sn_test(
    name = "requests_test",
    srcs = ["requests_test.c"],
    data = [
        ":sinter-worker",
        "//bench/testing:fake-worker",
    ],
    deps = [
        ":client",
        "//shaders/generate",
    ],
)

cc_binary(
    name = "libforwarding-malloc.so",
    testonly = True,
    srcs = ["forwarding_malloc.c"],
    linkshared = True,
)

sn_test(
    name = "strategy_test",
    size = "medium",
    srcs = ["strategy_test.c"],
    data = [
        ":libforwarding-malloc.so",
        ":sinter-worker",
        ":table_workers",
    ],
    sanitize = False,
    deps = [
        ":strategy",
        "//bench/count",
        "//shaders/generate",
    ],
)

sn_test(
    name = "size_class_test",
    srcs = ["size_class_test.c"],
    linkopts = ["-ljemalloc"],
    sanitize = False,
    deps = [":size_class"],
)

sn_fuzzer(
    name = "requests",
    dictionary = "//tools/fuzzing:json.dict",
    linkopts = ["-Wl,--wrap=sinter_compile"],
    max_bytes = 1024,
    seeds = glob(["testdata/*.requests"]),
    deps = [
        ":service",
        "//compiler/driver:sinter",
        "//shaders/generate",
    ],
)
