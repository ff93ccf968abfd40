load("//tools/build:defs.bzl", "sn_binary", "sn_fuzzer", "sn_sh_test")

filegroup(
    name = "sources",
    srcs = glob(
        [
            "*.c",
            "*.h",
        ],
        exclude = ["*_fuzz.c"],
    ),
    visibility = ["//compiler/testing/threads:__pkg__"],
)

sn_binary(
    name = "sinter",
    srcs = [":sources"],
    linkopts = [
        "-pthread",
        "-Wl,--as-needed",  # Bazel links libstdc++ into everything, and loading it slows each start
    ],
    visibility = ["//visibility:public"],
    deps = [
        "//compiler/driver:sinter",
        "//compiler/include:sinter",
    ],
)

[
    sn_sh_test(
        name = "sinter_test" + variant,
        size = "medium",
        srcs = ["sinter_test.sh"],
        args = ["$(rootpath :sinter%s)" % variant],
        data = [":sinter" + variant],
    )
    for variant in [
        "",
        ".sanitized",
    ]
]

sn_fuzzer(
    name = "key",
    srcs = [
        "files.c",
        "key.c",
        "message.c",
    ] + glob(["*.h"]),
    max_bytes = 1024,
    seeds = glob(["testdata/*.key"]),
    deps = ["//compiler/driver:sinter"],
)
