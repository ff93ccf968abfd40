load("//tools/build:defs.bzl", "sn_library", "sn_test")

package(default_visibility = ["//bench:__subpackages__"])

sn_library(
    name = "corpus",
    srcs = glob(
        ["*.c"],
        exclude = ["*_test.c"],
    ),
    hdrs = glob(["*.h"]),
    deps = ["//bench/support"],
)

sn_test(
    name = "corpus_test",
    srcs = ["corpus_test.c"],
    deps = [":corpus"],
)

sn_test(
    name = "snapshot_test",
    srcs = ["snapshot_test.c"],
    deps = [":corpus"],
)
