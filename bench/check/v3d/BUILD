load("//shaders:rules.bzl", "glsl")
load("//tools/build:defs.bzl", "sn_library", "sn_test")

package(default_visibility = ["//bench:__subpackages__"])

sn_library(
    name = "qpu",
    srcs = glob(
        [
            "qpu*.c",
            "qpu_*.h",
        ],
        exclude = ["*_test.c"],
    ),
    hdrs = ["qpu.h"],
    linkopts = ["-lm"],
    deps = [
        "//bench/check/emulator",
        "//bench/support",
        "//compiler/v3d:binary",
    ],
)

[sn_test(
    name = test[:-2],
    srcs = [test],
    deps = [":qpu"],
) for test in glob(
    ["qpu*_test.c"],
    allow_empty = True,
)]

sn_library(
    name = "v3d",
    srcs = [
        "compute.c",
        "emulator.c",
        "file.c",
        "fragments.c",
        "job.c",
        "memory.c",
        "ports.c",
        "textures.c",
        "tile.c",
        "uniforms.c",
        "vertices.c",
    ],
    hdrs = [
        "job.h",
        "tile.h",
    ],
    deps = [
        ":qpu",
        "//bench/check:workload",
        "//bench/check/emulator",
        "//bench/check/interpreter",
        "//compiler/base",
    ],
)

filegroup(
    name = "v3dv_programs",
    srcs = glob(["v3dv/*.json"]) + [
        glsl(shader, "vulkan1.1")
        for shader in glob(
            ["v3dv/*"],
            exclude = ["v3dv/*.json"],
        )
    ],
)

sn_test(
    name = "v3dv_test",
    srcs = ["v3dv_test.c"],
    data = [
        ":v3dv_programs",
        "//bench/check/emulator:shaders",
    ],
    deps = [
        ":v3d",
        "//bench/check/emulator:stored",
    ],
)

sn_test(
    name = "job_test",
    srcs = ["job_test.c"],
    deps = [":v3d"],
)
