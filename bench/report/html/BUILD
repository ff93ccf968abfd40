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
    srcs = [
        "assets.c",
        "html.c",
        "kinds.c",
        "markup.c",
    ],
    hdrs = [
        "assets.h",
        "html.h",
        "kinds.h",
        "markup.h",
    ],
    linkopts = ["-lnettle"],
    deps = [
        "//bench/compare",
        "//bench/measure",
        "//bench/support",
    ],
)

sn_library(
    name = "sources",
    srcs = ["sources.c"],
    hdrs = ["sources.h"],
    deps = [
        ":html",
        "//bench/compare",
        "//bench/history",
        "//bench/support",
    ],
)

sh_test(
    name = "page_test",
    size = "medium",
    srcs = ["page_test.py"],
    args = ["$(location //bench:sinter-bench.sanitized)"],
    data = [
        "browser.py",
        "samples.py",
        "//bench:sinter-bench.sanitized",
    ],
)
