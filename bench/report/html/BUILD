load("//tools/build:defs.bzl", "sn_library")

package(default_visibility = ["//bench:__subpackages__"])

# The views register themselves with what dom.js declares, and main.js then draws them.
SCRIPTS = ["page/dom.js"] + glob(
    ["page/*.js"],
    exclude = [
        "page/dom.js",
        "page/main.js",
    ],
) + ["page/main.js"]

genrule(
    name = "embed",
    srcs = ["page/style.css"] + SCRIPTS,
    outs = ["assets.c"],
    cmd = "$(location embed.sh) $(SRCS) >$@",
    tools = ["embed.sh"],
)

sn_library(
    name = "html",
    srcs = glob(["*.c"]) + ["assets.c"],
    hdrs = glob(["*.h"]),
    linkopts = ["-lnettle"],
    deps = ["//bench/support"],
)
