load("//tools/build:defs.bzl", "sn_binary", "sn_fuzzer", "sn_library", "sn_sh_test", "sn_test")

sn_library(
    name = "sinter",
    srcs = glob(
        ["*.c"],
        exclude = [
            "*_fuzz.c",
            "*_test.c",
            "same_interface.c",
        ],
    ),
    hdrs = glob(["*.h"]),
    textual_hdrs = glob(["*.def"]),
    visibility = ["//visibility:public"],
    deps = [
        "//compiler/a6xx",
        "//compiler/lower",
        "//compiler/machine",
        "//compiler/opt",
        "//compiler/spirv",
        "//compiler/v3d",
    ],
)

MODULES = [
    "//shaders:corpus",
    "//shaders:features",
]

sn_test(
    name = "sinter_test",
    size = "medium",
    srcs = ["sinter_test.c"],
    data = MODULES,
    deps = [":sinter"],
)

sn_test(
    name = "compaction_test",
    srcs = ["compaction_test.c"],
    data = MODULES,
    deps = [
        ":sinter",
        "//compiler/base:heap_gc",
    ],
)

sn_binary(
    name = "same_interface",
    testonly = True,
    srcs = ["same_interface.c"],
)

sn_sh_test(
    name = "corpus_test",
    size = "medium",
    srcs = ["corpus_test.sh"],
    data = MODULES + [
        ":same_interface",
        "//compiler/cli:sinter",
        "//compiler/cli:sinter.table",
    ],
)

sn_test(
    name = "a6xx_interface_test",
    srcs = ["a6xx_interface_test.c"],
    deps = [
        ":sinter",
        "//compiler/a6xx",
    ],
)

sn_test(
    name = "a6xx_stages_test",
    srcs = ["a6xx_stages_test.c"],
    deps = [
        ":sinter",
        "//compiler/a6xx",
    ],
)

sn_test(
    name = "a6xx_code_test",
    srcs = ["a6xx_code_test.c"],
    deps = [":sinter"],
)

sn_test(
    name = "back_end_test",
    srcs = ["back_end_test.c"],
    deps = [":sinter"],
)

sn_test(
    name = "key_test",
    srcs = ["key_test.c"],
    deps = [
        ":sinter",
        "//compiler/a6xx",
        "//compiler/v3d",
    ],
)

sn_test(
    name = "text_input_test",
    srcs = ["text_input_test.c"],
    deps = [
        ":sinter",
        "//compiler/ir",
    ],
)

sn_test(
    name = "bad_input_test",
    srcs = ["bad_input_test.c"],
    data = MODULES + ["//shaders:textures"],
    deps = ["//compiler/testing:bad_spirv"],
)

sn_fuzzer(
    name = "spirv",
    max_bytes = 12288,
    seeds = MODULES + [
        "//shaders:modest_textures",
        "//shaders:textures",
    ],
    deps = ["//compiler/testing:bad_spirv"],
)
