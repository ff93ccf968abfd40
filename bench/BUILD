load("//tools/build:defs.bzl", "sn_binary")

package(default_visibility = ["//visibility:public"])

sn_binary(
    name = "sinter-bench",
    deps = ["//bench/cli"],
)

# The programs that sinter-bench runs from ../libexec/sinter.
filegroup(
    name = "libexec",
    srcs = [
        "//bench/check/vulkan:vulkan-worker",
        "//bench/heat:sinter-worker-heat",
        "//bench/micro/helper:programs",
        "//bench/worker:sinter-worker",
        "//bench/worker:spirv-opt-worker",
        "//bench/worker:table_workers",
    ],
)
