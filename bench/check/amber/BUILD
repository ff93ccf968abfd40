load("//tools/build:defs.bzl", "sn_fuzzer", "sn_library", "sn_test")

package(default_visibility = ["//bench:__subpackages__"])

sn_library(
    name = "amber",
    srcs = glob(
        [
            "*.c",
            "*.h",
        ],
        exclude = [
            "*_fuzz.c",
            "*_test.c",
        ],
    ),
    deps = [
        "//bench/check:workload",
        "//bench/support",
    ],
)

sn_test(
    name = "script_test",
    srcs = ["script_test.c"],
    deps = [
        ":amber",
        "//bench/check:workload",
        "//bench/support",
    ],
)

sn_test(
    name = "execution_test",
    srcs = ["execution_test.c"],
    deps = [
        ":amber",
        "//bench/check:seed",
        "//bench/check/interpreter",
    ],
)

sn_test(
    name = "verdict_test",
    srcs = ["verdict_test.c"],
    deps = ["//bench/check"],
)

sn_fuzzer(
    name = "amber",
    linkopts = [
        "-Wl,--wrap=file_read,--wrap=file_write,--wrap=process_run",
        "-Wl,--wrap=scratch_open,--wrap=scratch_close",
    ],
    max_bytes = 4096,
    seeds = glob(["testdata/*.amber"]),
    deps = [
        ":amber",
        "//bench/check:workload",
        "//bench/support",
    ],
)
