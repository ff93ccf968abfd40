load("//tools/build:defs.bzl", "sn_binary", "sn_library", "sn_test")

package(default_visibility = ["//bench:__subpackages__"])

sn_library(
    name = "wire",
    srcs = ["wire.c"],
    hdrs = ["wire.h"],
    deps = ["//bench/check:workload"],
)

# The device of bench/check/runners.h. It links no Vulkan.
sn_library(
    name = "vulkan",
    srcs = ["client.c"],
    hdrs = ["client.h"],
    deps = [
        ":wire",
        "//bench/worker:client",
    ],
)

sn_library(
    name = "partner",
    srcs = [
        "declarations.c",
        "interface.c",
        "partner.c",
    ],
    hdrs = [
        "declarations.h",
        "interface.h",
        "partner.h",
    ],
    deps = [
        ":wire",
        "//compiler/driver:sinter",
        "//compiler/include:sinter",
        "//compiler/ir",
    ],
)

sn_library(
    name = "run",
    srcs = [
        "admission.c",
        "buffers.c",
        "descriptors.c",
        "draw.c",
        "gpu.c",
        "graphics_state.c",
        "images.c",
        "matrices.c",
        "objects.c",
        "offers.c",
        "pipeline.c",
        "probe.c",
        "run.c",
    ],
    hdrs = [
        "admission.h",
        "gpu.h",
        "graphics_state.h",
        "matrices.h",
        "objects.h",
        "offers.h",
        "pipeline.h",
        "probe.h",
        "run.h",
    ],
    linkopts = ["-lvulkan"],
    textual_hdrs = ["requirements.def"],
    deps = [":partner"],
)

sn_binary(
    name = "vulkan-worker",
    srcs = ["worker.c"],
    deps = [
        ":run",
        "//bench/worker:server",
    ],
)

sn_library(
    name = "fixture",
    testonly = True,
    srcs = ["fixture.c"],
    hdrs = ["fixture.h"],
    data = [":vulkan-worker"],
    deps = [
        ":vulkan",
        "//compiler/ir",
        "//tools/testing:test",
    ],
)

# The work is the worker's, so a sanitized test would only repeat it. client_test covers the client.
[sn_test(
    name = name,
    srcs = [name + ".c"],
    sanitize = name == "client_test",
    deps = [":fixture"],
) for name in [
    "client_test",
    "compute_test",
    "graphics_test",
]]

sn_test(
    name = "partner_test",
    srcs = ["partner_test.c"],
    deps = [":partner"],
)
