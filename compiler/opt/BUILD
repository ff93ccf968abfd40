load("//compiler/testing:defs.bzl", "sn_file_tests")
load("//tools/build:defs.bzl", "sn_library", "sn_test")

exports_files(
    ["algebraic_table.h"],
    visibility = ["//tools/rules:__pkg__"],
)

exports_files(
    ["rules.txt"],
    visibility = ["//tools/trials:__pkg__"],
)

genrule(
    name = "rules_table",
    srcs = ["rules.txt"],
    outs = ["rules_table.c"],
    cmd = "$(location //tools/rules:compile_rules) $< >$@",
    tools = ["//tools/rules:compile_rules"],
)

sn_library(
    name = "opt",
    srcs = glob(
        ["*.c"],
        exclude = ["*_test.c"],
    ) + ["rules_table.c"],
    hdrs = glob(["*.h"]),
    visibility = [
        "//bench:__subpackages__",
        "//compiler/driver:__pkg__",
        "//compiler/lower:__pkg__",
    ],
    deps = ["//compiler/analysis"],
)

[sn_test(
    name = test[:-2],
    srcs = [test],
    deps = [
        ":opt",
        "//compiler/testing",
    ],
) for test in glob(["*_test.c"])]

sn_file_tests(srcs = glob(["*.sir"]))
