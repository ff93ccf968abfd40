load("//tools/build:defs.bzl", "sn_library", "sn_sh_test", "sn_test")

package(default_visibility = ["//bench:__subpackages__"])

sn_library(
    name = "allocators",
    srcs = glob(
        ["*.c"],
        exclude = [
            "*_test.c",
            "slow_malloc.c",
        ],
    ),
    hdrs = glob(["*.h"]),
    deps = [
        "//bench/clocks:interleave",
        "//bench/clocks:rank",
        "//bench/corpus",
        "//bench/count",
        "//bench/measure",
        "//bench/report",
        "//bench/support",
        "//bench/worker:strategy",
    ],
)

cc_binary(
    name = "libslow-malloc.so",
    testonly = True,
    srcs = ["slow_malloc.c"],
    linkshared = True,
)

sn_test(
    name = "verdict_test",
    srcs = ["verdict_test.c"],
    deps = [":allocators"],
)

sn_sh_test(
    name = "command_test",
    size = "medium",
    srcs = ["command_test.sh"],
    data = [
        ":libslow-malloc.so",
        "//:tree",
        "//bench:sinter-bench.sanitized",
        "//bench/testing:fake-worker",
        "//bench/testing:libfake-spirv-opt.so",
    ],
)
