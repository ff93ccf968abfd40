load("//tools/build:defs.bzl", "sn_binary")

exports_files(["compile.c"])

# //:library_test builds it as a user does, against the installed tree. This is for the linters.
sn_binary(
    name = "compile",
    srcs = ["compile.c"],
    copts = ["-Icompiler/include"],
    deps = ["//compiler/driver:sinter"],
)
