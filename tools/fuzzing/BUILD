# What fuzz targets share, and the program behind tools/fuzz. See docs/fuzzing.md.
load("//tools/build:defs.bzl", "sn_library")

package(
    default_testonly = True,
    default_visibility = ["//visibility:public"],
)

sn_library(
    name = "fuzz",
    srcs = [
        "fuzz.c",
        "mutators.c",
    ],
    hdrs = ["fuzz.h"],
)

sn_library(
    name = "replay",
    srcs = ["replay.c"],
    deps = [
        ":fuzz",
        "//tools/testing:test",
    ],
    alwayslink = True,
)

exports_files(["json.dict"])
