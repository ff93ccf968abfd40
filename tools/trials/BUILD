# The trials and studies that `tools/report` runs. Only their quick test is Bazel's business.
load("//tools/build:defs.bzl", "sn_sh_test")
load(":sources.bzl", "sn_sources")

sn_sources(
    name = "compiler_sources",
    library = "//compiler/driver:sinter",
)

sn_sh_test(
    name = "gate_test",
    srcs = ["gate_test.sh"],
    data = glob(["*.py"]) + [
        ":compiler_sources",
        "//:.bazelrc",
        "//:README.md",
        "//:docs/optimiser.md",
        "//compiler/opt:rules.txt",
        "//tools/rules:compile_rules",
    ],
)
