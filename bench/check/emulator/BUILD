load("//tools/build:defs.bzl", "sn_library")

sn_library(
    name = "emulator",
    srcs = glob(["*.c"]),
    hdrs = glob(["*.h"]),
    linkopts = ["-lm"],
    visibility = ["//bench:__subpackages__"],
    deps = ["//bench/check:workload"],
)
