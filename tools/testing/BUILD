load("//tools/build:defs.bzl", "sn_binary", "sn_library", "sn_sh_test")

package(default_visibility = ["//visibility:public"])

sn_library(
    name = "test",
    testonly = True,
    srcs = ["test.c"],
    hdrs = ["test.h"],
)

filegroup(
    name = "shell",
    srcs = ["test.sh"],
)

sn_binary(
    name = "sample",
    testonly = True,
    srcs = ["sample.c"],
    deps = [":test"],
)

sn_sh_test(
    name = "harness_test",
    srcs = ["harness_test.sh"],
    data = [
        "count_cases.py",
        ":sample",
        ":sample.sanitized",
    ],
)

sn_sh_test(
    name = "check_links_test",
    srcs = ["check_links_test.sh"],
    data = ["check_links.py"],
)
