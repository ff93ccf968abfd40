load("//tools/build:defs.bzl", "sn_binary", "sn_sh_test")

sn_binary(
    name = "sinter",
    srcs = glob([
        "*.c",
        "*.h",
    ]),
    linkopts = ["-pthread"],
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
