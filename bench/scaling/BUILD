load("//tools/build:defs.bzl", "sn_binary", "sn_library", "sn_test")

package(default_visibility = ["//bench:__subpackages__"])

sn_library(
    name = "scaling",
    srcs = [
        "growth.c",
        "scaling.c",
    ],
    hdrs = [
        "growth.h",
        "scaling.h",
    ],
    deps = [
        "//bench/count",
        "//bench/support",
        "//bench/worker:client",
        "//shaders/generate",
    ],
)

sn_test(
    name = "growth_test",
    srcs = ["growth_test.c"],
    deps = [":scaling"],
)

sn_binary(
    name = "fake-worker",
    testonly = True,
    srcs = ["fake_worker.c"],
    deps = ["//bench/worker:server"],
)
