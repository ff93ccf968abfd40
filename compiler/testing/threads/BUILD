load("//tools/build:defs.bzl", "sn_sh_test")

# The .heat variant is the shipped code under -fsanitize=thread, and the tree needs it anyway. Here
# it is linked with the real sanitizer, so these tests cost no further compile of the library.
COPTS = [
    "-fsanitize=thread",
    "-O1",
    "-g1",
]

cc_library(
    name = "library",
    testonly = True,
    srcs = ["heat_hooks.c"],
    copts = COPTS,
    linkopts = [
        "-fsanitize=thread",
        "-pthread",
    ],
    linkstatic = True,
    deps = [
        "//compiler/driver:sinter.heat",
        "//compiler/include:sinter.heat",
        "//compiler/ir:ir.heat",
    ],
    alwayslink = True,
)

[cc_binary(
    name = name,
    testonly = True,
    srcs = [source],
    copts = COPTS,
    deps = [":library"],
) for name, source in [
    ("contexts", "contexts.c"),
    ("sinter", "//compiler/cli:sources"),
]]

sn_sh_test(
    name = "threads_test",
    size = "medium",
    srcs = ["threads_test.sh"],
    data = [
        ":contexts",
        ":sinter",
        "//compiler/cli:sinter",
        "//shaders:corpus",
    ],
)
