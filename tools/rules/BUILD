load("//tools/build:defs.bzl", "sn_binary", "sn_sh_test")

sn_binary(
    name = "compile_rules",
    srcs = glob([
        "*.c",
        "*.h",
    ]) + ["//compiler/opt:algebraic_table.h"],
    visibility = [
        "//compiler/opt:__pkg__",
        "//tools/trials:__pkg__",
    ],
    deps = ["//compiler/analysis"],
)

sn_sh_test(
    name = "compile_rules_test",
    srcs = ["compile_rules_test.sh"],
    data = [":compile_rules.sanitized"],
)
