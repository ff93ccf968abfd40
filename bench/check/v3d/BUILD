load("//tools/build:defs.bzl", "sn_library", "sn_test")

package(default_visibility = ["//bench:__subpackages__"])

sn_library(
    name = "qpu",
    srcs = glob(
        [
            "qpu*.c",
            "qpu_*.h",
        ],
        allow_empty = True,
        exclude = ["*_test.c"],
    ),
    hdrs = ["qpu.h"],
    linkopts = ["-lm"],
    deps = [
        "//bench/support",
        "//compiler/v3d:binary",
    ],
)

[sn_test(
    name = test[:-2],
    srcs = [test],
    deps = [":qpu"],
) for test in glob(
    ["qpu*_test.c"],
    allow_empty = True,
)]
