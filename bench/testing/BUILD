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

sn_binary(
    name = "tuned-worker",
    srcs = [
        "fake_sinter.c",
        "repository.h",
        "tuned_sinter.c",
    ],
    linkopts = ["-Wl,--wrap=sinter_compile,--wrap=sinter_entry_point_at"],
    deps = [
        "//bench/support",
        "//bench/worker:sinter_worker",
        "//compiler/include:sinter",
    ],
)

sn_library(
    name = "repository",
    srcs = ["repository.c"],
    hdrs = ["repository.h"],
    data = [":tuned-worker"],
    deps = [
        ":stage",
        "//bench/support",
        "//tools/testing:test",
    ],
)
