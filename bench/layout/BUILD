load("//tools/build:defs.bzl", "sn_fuzzer", "sn_library", "sn_test")

package(default_visibility = ["//bench:__subpackages__"])

sn_library(
    name = "pahole",
    srcs = ["pahole.c"],
    hdrs = ["pahole.h"],
    deps = ["//bench/support"],
)

sn_library(
    name = "price",
    srcs = ["price.c"],
    hdrs = ["price.h"],
    linkopts = ["-lm"],
    deps = ["//bench/support"],
)

sn_test(
    name = "price_test",
    srcs = ["price_test.c"],
    deps = [":price"],
)

sn_library(
    name = "layout",
    srcs = glob(
        ["*.c"],
        exclude = [
            "*_fuzz.c",
            "*_test.c",
            "pahole.c",
            "price.c",
        ],
    ),
    hdrs = glob(["*.h"]),
    linkopts = [
        "-ldw",
        "-lelf",
    ],
    deps = [
        ":pahole",
        ":price",
        "//bench/revision",
        "//bench/support",
        "//bench/worker:size_class",
    ],
)

sn_test(
    name = "pahole_test",
    srcs = ["pahole_test.c"],
    data = ["//bench/testing:fake-worker"],
    deps = [":pahole"],
)

sn_test(
    name = "layout_test",
    srcs = ["layout_test.c"],
    deps = [
        ":layout",
        "//bench/testing:stage",
    ],
)

sn_test(
    name = "budgets_test",
    srcs = ["budgets_test.c"],
    data = [
        "//bench/worker:sinter-worker",
        "//reports:budgets.json",
    ],
    sanitize = False,
    deps = [":layout"],
)

sn_fuzzer(
    name = "budgets",
    dictionary = "//tools/fuzzing:json.dict",
    max_bytes = 2048,
    seeds = ["//reports:budgets.json"],
    deps = [":layout"],
)
