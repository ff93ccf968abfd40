load("//shaders:rules.bzl", "assembly")
load("//tools/build:defs.bzl", "sn_fuzzer", "sn_library", "sn_sh_test", "sn_test")

package(default_visibility = ["//bench:__subpackages__"])

# The parsers of other people's bytes.
sn_library(
    name = "readers",
    srcs = [
        "fossilize.c",
        "fossilize_entry.c",
        "scan.c",
        "window.c",
    ],
    hdrs = [
        "finder.h",
        "fossilize.h",
        "fossilize_entry.h",
        "scan.h",
        "window.h",
    ],
    linkopts = ["-lz"],
    deps = [
        "//bench/corpus",
        "//bench/support",
    ],
)

sn_library(
    name = "subset",
    srcs = ["subset.c"],
    hdrs = ["subset.h"],
    deps = ["//bench/support"],
)

sn_library(
    name = "import",
    srcs = [
        "depot.c",
        "harvest.c",
        "profile.c",
        "report.c",
    ],
    hdrs = [
        "depot.h",
        "harvest.h",
        "profile.h",
        "report.h",
    ],
    deps = [
        ":readers",
        ":subset",
        "//bench/corpus",
        "//bench/count",
        "//bench/measure",
        "//bench/support",
    ],
)

sn_test(
    name = "readers_test",
    srcs = ["readers_test.c"],
    deps = [":readers"],
)

sn_test(
    name = "subset_test",
    srcs = ["subset_test.c"],
    deps = [":subset"],
)

sn_sh_test(
    name = "command_test",
    srcs = ["command_test.sh"],
    data = [
        "archive.py",
        "//bench:sinter-bench.sanitized",
        "//bench/worker:sinter-worker",
        "//shaders:corpus",
    ],
)

SEED = assembly("seed.comp.spvasm", "vulkan1.0")

SEED_KINDS = [
    "base64",
    "plain",
    "varint",
    "zlib",
]

[genrule(
    name = kind + "_seed",
    srcs = [SEED],
    outs = [kind + ".foz"],
    cmd = "/usr/bin/python3 $(location archive.py) %s $< $< >$@" % kind,
    tools = ["archive.py"],
) for kind in SEED_KINDS]

sn_fuzzer(
    name = "fossilize",
    srcs = ["fuzz_finder.h"],
    max_bytes = 4096,
    seeds = [kind + ".foz" for kind in SEED_KINDS],
    deps = [":readers"],
)

sn_fuzzer(
    name = "embedded",
    srcs = ["fuzz_finder.h"],
    seeds = [SEED],
    deps = [":readers"],
)
