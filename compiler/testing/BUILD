load("//tools/build:defs.bzl", "sn_binary", "sn_library", "sn_test")
load(":defs.bzl", "sn_file_tests")

package(
    default_testonly = True,
    default_visibility = [
        "//bench:__subpackages__",
        "//compiler:__subpackages__",
    ],
)

sn_library(
    name = "testing",
    srcs = ["fixture.c"],
    hdrs = ["fixture.h"],
    deps = [
        "//compiler/ir",
        "//tools/testing:test",
    ],
)

sn_library(
    name = "random_module",
    srcs = ["random_module.c"],
    hdrs = ["random_module.h"],
    deps = [":testing"],
)

sn_library(
    name = "file_tests",
    srcs = [
        "case_file.c",
        "expectation.c",
        "expectation.h",
        "judge.c",
    ],
    hdrs = [
        "case_file.h",
        "judge.h",
    ],
    deps = [
        ":testing",
        "//compiler/driver:sinter",
    ],
)

sn_binary(
    name = "runner",
    srcs = ["runner.c"],
    deps = [":file_tests"],
)

[sn_binary(
    name = form + "-seeds",
    srcs = ["ir_seeds.c"],
    local_defines = [form.upper()],
    deps = ["//compiler/driver:sinter"],
) for form in [
    "serialised",
    "text",
]]

sn_test(
    name = "judge_test",
    srcs = ["judge_test.c"],
    deps = [":file_tests"],
)

sn_file_tests(srcs = glob(["*.sir"]))

sn_library(
    name = "bad_spirv",
    srcs = [
        "any_module.c",
        "mutate_spirv.c",
    ],
    hdrs = [
        "any_module.h",
        "mutate_spirv.h",
    ],
    deps = ["//compiler/driver:sinter"],
)
