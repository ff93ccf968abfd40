load("//tools/build:defs.bzl", "sn_library", "sn_test")

package(default_visibility = ["//bench:__subpackages__"])

sn_library(
    name = "count",
    srcs = glob(
        ["*.c"],
        exclude = ["*_test.c"],
    ),
    hdrs = glob(["*.h"]),
    linkopts = [
        "-ldw",
        "-pthread",
    ],
    deps = [
        "//bench/support",
        "//bench/worker:client",
    ],
)

sn_test(
    name = "dump_test",
    srcs = ["dump_test.c"],
    deps = [":count"],
)

# Its time goes to Callgrind, which the sanitizers do not see.
sn_test(
    name = "count_test",
    size = "medium",
    srcs = ["count_test.c"],
    data = [
        "//bench/testing:fake-worker",
        "//bench/worker:sinter-worker",
    ],
    sanitize = False,
    deps = [
        ":count",
        "//shaders/generate",
    ],
)
