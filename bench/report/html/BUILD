load("//tools/build:defs.bzl", "sn_library")

package(default_visibility = ["//bench:__subpackages__"])

sn_library(
    name = "html",
    srcs = glob(["*.c"]),
    hdrs = glob(["*.h"]),
    deps = ["//bench/support"],
)
