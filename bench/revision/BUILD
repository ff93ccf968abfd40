load("//tools/build:defs.bzl", "sn_library", "sn_test")

package(default_visibility = ["//bench:__subpackages__"])

sn_library(
    name = "revision",
    srcs = glob(
        ["*.c"],
        exclude = ["*_test.c"],
    ),
    hdrs = glob(["*.h"]),
    deps = [
        "//bench/corpus",
        "//bench/measure",
        "//bench/support",
    ],
)

[sn_test(
    name = name,
    srcs = [name + ".c"],
    deps = [
        ":revision",
        "//bench/testing:repository",
        "//bench/testing:stage",
    ],
) for name in [
    "build_test",
    "revision_test",
]]
