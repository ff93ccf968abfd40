load("//tools/build:defs.bzl", "sn_library", "sn_sh_test", "sn_test")

package(default_visibility = ["//bench:__subpackages__"])

sn_library(
    name = "workload",
    srcs = [
        "texels.c",
        "workload.c",
    ],
    hdrs = [
        "runners.h",
        "texels.h",
        "workload.h",
    ],
    deps = ["//bench/support"],
)

sn_library(
    name = "arrayed",
    hdrs = ["arrayed.h"],
    deps = [
        ":workload",
        "//compiler/ir",
    ],
)

sn_library(
    name = "seed",
    srcs = glob(
        ["seed*.c"],
        exclude = ["*_test.c"],
    ) + [
        "program.c",
        "seeder.h",
    ],
    hdrs = [
        "program.h",
        "seed.h",
    ],
    deps = [
        ":arrayed",
        ":workload",
        "//compiler/spirv",
    ],
)

sn_library(
    name = "compare",
    srcs = ["compare.c"],
    hdrs = ["compare.h"],
    deps = [
        ":workload",
        "//compiler/base",
    ],
)

sn_library(
    name = "check",
    srcs = [
        "batch.c",
        "blame.c",
        "check_module.c",
        "check_script.c",
        "machine.c",
        "pool.c",
        "subject.c",
        "subject.h",
    ],
    hdrs = [
        "batch.h",
        "checker.h",
        "pool.h",
    ],
    deps = [
        ":compare",
        ":seed",
        "//bench/check/a6xx",
        "//bench/check/amber",
        "//bench/check/emulator",
        "//bench/check/interpreter",
        "//bench/check/v3d",
        "//bench/check/vulkan",
        "//bench/corpus",
        "//compiler/driver:sinter",
        "//shaders/generate",
    ],
)

[sn_test(
    name = name + "_test",
    srcs = [name + "_test.c"],
    deps = [library],
) for name, library in [
    ("compare", ":compare"),
    ("pool", ":check"),
    ("seed", ":seed"),
]]

sn_test(
    name = "faults_test",
    size = "medium",
    srcs = ["faults_test.c"],
    data = ["//bench/check/vulkan:vulkan-worker"],
    deps = [
        ":check",
        "//bench/check/vulkan",
        "//shaders/generate",
    ],
)

sn_sh_test(
    name = "check_test",
    size = "large",
    srcs = ["check_test.sh"],
    data = ["//:tree"],
)

sn_sh_test(
    name = "machine_test",
    size = "medium",
    srcs = ["machine_test.sh"],
    data = [
        "chosen_descriptors.sir",
        "//:tree",
        "//shaders:features",
    ],
)

sn_sh_test(
    name = "v3d_flow_test",
    size = "medium",
    srcs = ["v3d_flow_test.sh"],
    data = [
        "//:tree",
        "//shaders:features",
    ],
)

sn_sh_test(
    name = "v3d_interface_test",
    size = "medium",
    srcs = ["v3d_interface_test.sh"],
    data = [
        "//:tree",
        "//shaders:features",
    ],
)

sn_sh_test(
    name = "v3d_arithmetic_test",
    size = "medium",
    srcs = ["v3d_arithmetic_test.sh"],
    data = [
        "//:tree",
        "//shaders:features",
    ],
)

sn_sh_test(
    name = "v3d_memory_test",
    size = "medium",
    srcs = ["v3d_memory_test.sh"],
    data = [
        "//:tree",
        "//shaders:features",
    ],
)

sn_sh_test(
    name = "lowering_test",
    size = "medium",
    srcs = ["lowering_test.sh"],
    data = [
        "//:tree",
        "//shaders:features",
    ],
)

sn_sh_test(
    name = "v3d_textures_test",
    size = "medium",
    srcs = ["v3d_textures_test.sh"],
    data = [
        "//:tree",
        "//shaders:modest_textures",
        "//shaders:textures",
    ],
)
