load("//tools/build:defs.bzl", "sn_library", "sn_sh_test", "sn_test")

package(default_visibility = ["//bench:__subpackages__"])

sn_library(
    name = "cli",
    srcs = glob(
        ["*.c"],
        exclude = ["*_test.c"],
    ),
    hdrs = glob(["*.h"]),
    deps = [
        "//bench/allocators",
        "//bench/check",
        "//bench/compare",
        "//bench/corpus",
        "//bench/heat",
        "//bench/history",
        "//bench/history:bisect",
        "//bench/import",
        "//bench/layout",
        "//bench/measure",
        "//bench/micro",
        "//bench/peers",
        "//bench/report",
        "//bench/report/html",
        "//bench/report/html:sources",
        "//bench/scaling",
        "//bench/support",
        "//compiler/include:sinter",
        "//shaders/generate",
    ],
    alwayslink = True,
)

# These drive the command against fakes whose figures are known.
[sn_test(
    name = name,
    srcs = [name + ".c"],
    data = [
        "//bench:sinter-bench",
        "//bench:sinter-bench.sanitized",
        "//bench/testing:fake-worker",
        "//bench/testing:libfake-spirv-opt.so",
        "//bench/worker:spirv-opt-worker",
    ],
    deps = ["//bench/testing:stage"],
) for name in [
    "merge_test",
    "peers_test",
    "run_test",
]]

sn_test(
    name = "scaling_test",
    srcs = ["scaling_test.c"],
    data = [
        "//bench:sinter-bench",
        "//bench:sinter-bench.sanitized",
        "//bench/scaling:fake-worker",
        "//bench/testing:fake-worker",
        "//bench/testing:libfake-spirv-opt.so",
        "//bench/worker:sinter-worker",
        "//bench/worker:spirv-opt-worker",
    ],
    deps = [
        "//bench/testing:stage",
        "//shaders/generate",
    ],
)

[sn_test(
    name = name,
    size = "medium",
    srcs = [name + ".c"],
    data = [
        "//bench:sinter-bench",
        "//bench:sinter-bench.sanitized",
        "//bench/testing:fake-worker",
        "//bench/testing:libfake-spirv-opt.so",
        "//bench/worker:spirv-opt-worker",
    ],
    deps = [
        "//bench/testing:repository",
        "//bench/testing:stage",
    ],
) for name in [
    "bisect_test",
    "compare_test",
    "structs_test",
    "track_test",
]]

sn_sh_test(
    name = "micro_test",
    srcs = ["micro_test.sh"],
    data = [
        "//bench:sinter-bench",
        "//bench/micro/helper:programs",
    ],
)
