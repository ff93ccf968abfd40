load("//tools/build:defs.bzl", "sn_library")

package(default_visibility = ["//visibility:public"])

exports_files(["sinter.h"])

sn_library(
    name = "sinter",
    hdrs = ["sinter.h"],
)
