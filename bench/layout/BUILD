load("//tools/build:defs.bzl", "sn_library", "sn_test")

package(default_visibility = ["//bench:__subpackages__"])

sn_library(
    name = "pahole",
    srcs = ["pahole.c"],
    hdrs = ["pahole.h"],
    deps = ["//bench/support"],
)

sn_library(
    name = "layout",
    srcs = glob(
        ["*.c"],
        exclude = [
            "*_test.c",
            "pahole.c",
        ],
    ),
    hdrs = glob(["*.h"]),
    linkopts = [
        "-ldw",
        "-lelf",
    ],
    deps = [
        ":pahole",
        "//bench/revision",
        "//bench/support",
    ],
)

sn_test(
    name = "pahole_test",
    srcs = ["pahole_test.c"],
    data = ["//bench/testing:fake-worker"],
    deps = [":pahole"],
)
