load("//tools/build:defs.bzl", "sn_library")

package(default_visibility = ["//bench:__subpackages__"])

sn_library(
    name = "heat",
    srcs = [
        "heat.c",
        "report.c",
    ],
    hdrs = ["heat.h"],
    deps = [
        "//bench/corpus",
        "//bench/layout",
        "//bench/worker:client",
    ],
)

# These mix variants: only libsinter is instrumented. Its calls resolve in the runtime, whatever the
# order of the link.
cc_library(
    name = "runtime",
    srcs = ["runtime.c"],
    hdrs = ["runtime.h"],
    linkstatic = True,
    deps = [
        "//bench/support",
        "//compiler/ir:ir.heat",
    ],
    alwayslink = True,
)

cc_binary(
    name = "sinter-worker-heat",
    srcs = ["worker.c"],
    linkopts = [
        "-Wl,--compress-debug-sections=zlib",
        "-Wl,--wrap=server_run",
    ],
    deps = [
        ":runtime",
        "//bench/worker:sinter_worker",
        "//compiler/driver:sinter.heat",
    ],
)

sn_library(
    name = "probes",
    testonly = True,
    srcs = ["probes.c"],
    hdrs = ["probes.h"],
    deps = ["//compiler/ir"],
)

cc_test(
    name = "heat_test",
    size = "small",
    srcs = ["heat_test.c"],
    data = [
        ":sinter-worker-heat",
        "//shaders:corpus",
    ],
    linkstatic = True,
    deps = [
        ":heat",
        ":probes.heat",
        ":runtime",
        "//tools/testing:test",
    ],
)
