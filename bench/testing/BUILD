load("//tools/build:defs.bzl", "sn_binary", "sn_library")

package(
    default_testonly = True,
    default_visibility = ["//bench:__subpackages__"],
)

sn_binary(
    name = "fake-worker",
    srcs = ["fake_sinter.c"],
    deps = [
        "//bench/worker:sinter_worker",
        "//compiler/include:sinter",
    ],
)

cc_binary(
    name = "libfake-spirv-opt.so",
    srcs = ["fake_spirv_opt.c"],
    linkshared = True,
)

sn_library(
    name = "stage",
    srcs = ["stage.c"],
    hdrs = ["stage.h"],
    deps = [
        "//bench/support",
        "//tools/testing:test",
    ],
)
