load("//tools/build:defs.bzl", "sn_library", "sn_sh_test", "sn_test")

package(default_visibility = ["//bench:__subpackages__"])

sn_library(
    name = "wave",
    srcs = glob(
        [
            "wave*.c",
            "wave_*.h",
        ],
        allow_empty = True,
        exclude = ["*_test.c"],
    ),
    hdrs = ["wave.h"],
    linkopts = ["-lm"],
    deps = [
        "//bench/check/emulator",
        "//bench/support",
        "//compiler/a6xx:binary",
    ],
)

[sn_test(
    name = test[:-2],
    srcs = [test],
    deps = [":wave"],
) for test in glob(
    ["wave*_test.c"],
    allow_empty = True,
)]

sn_library(
    name = "a6xx",
    srcs = [
        "emulator.c",
        "file.c",
        "graphics.c",
        "launch.c",
        "links.c",
        "primitives.c",
        "resources.c",
        "textures.c",
    ],
    hdrs = ["draw.h"],
    deps = [
        ":wave",
        "//bench/check:workload",
        "//bench/check/emulator",
        "//bench/check/interpreter",
        "//compiler/base",
    ],
)

sn_test(
    name = "emulator_test",
    srcs = ["emulator_test.c"],
    deps = [":a6xx"],
)

sn_sh_test(
    name = "textures_test",
    srcs = ["textures_test.sh"],
    data = [
        "//:tree",
        "//shaders:textures",
    ],
)

filegroup(
    name = "turnip_programs",
    srcs = glob(["turnip/*.json"]) + ["//bench/check/emulator:shaders"],
)

sn_test(
    name = "turnip_test",
    srcs = ["turnip_test.c"],
    data = [":turnip_programs"],
    deps = [
        ":a6xx",
        "//bench/check/emulator:stored",
    ],
)
