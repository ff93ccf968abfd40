load("//tools/build:defs.bzl", "sn_library")

package(default_visibility = ["//bench:__subpackages__"])

sn_library(
    name = "workload",
    srcs = [
        "texels.c",
        "workload.c",
    ],
    hdrs = [
        "runners.h",
        "texels.h",
        "workload.h",
    ],
    deps = ["//bench/support"],
)
