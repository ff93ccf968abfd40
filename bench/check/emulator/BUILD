load("//shaders:rules.bzl", "glsl")
load("//tools/build:defs.bzl", "sn_library")

package(default_visibility = ["//bench:__subpackages__"])

sn_library(
    name = "emulator",
    srcs = [
        "container.c",
        "numbers.c",
        "stage.c",
    ],
    hdrs = [
        "bits.h",
        "container.h",
        "numbers.h",
        "stage.h",
    ],
    linkopts = ["-lm"],
    deps = ["//bench/check:workload"],
)

sn_library(
    name = "stored",
    testonly = True,
    srcs = ["stored.c"],
    hdrs = ["stored.h"],
    deps = [
        ":emulator",
        "//bench/check:compare",
        "//bench/check:seed",
        "//bench/check/interpreter",
    ],
)

# Compute shaders that each GPU's own driver has compiled.
filegroup(
    name = "shaders",
    srcs = [glsl(shader, "vulkan1.1") for shader in glob(["shaders/*.comp"])],
)
