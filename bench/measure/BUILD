load("//tools/build:defs.bzl", "sn_library", "sn_test")

package(default_visibility = ["//bench:__subpackages__"])

sn_library(
    name = "measure",
    srcs = glob(
        ["*.c"],
        exclude = ["*_test.c"],
    ),
    hdrs = glob(["*.h"]),
    deps = [
        "//bench/corpus",
        "//bench/count",
        "//bench/layout:pahole",
        "//bench/layout:price",
        "//bench/support",
        "//bench/worker:client",
        "//shaders/generate",
    ],
)

sn_test(
    name = "summary_test",
    srcs = ["summary_test.c"],
    deps = [":measure"],
)

sn_test(
    name = "run_file_test",
    srcs = ["run_file_test.c"],
    data = ["testdata/release.json"],
    deps = [":measure"],
)

sn_test(
    name = "probes_test",
    srcs = ["probes_test.c"],
    data = ["//bench/testing:fake-worker"],
    deps = [":measure"],
)
