# The built-in corpus, and further modules for the compiler's tests. See docs/corpus.md.

load("//tools/build:defs.bzl", "sn_sh_test")
load(":rules.bzl", "assembly", "glsl")

filegroup(
    name = "includes",
    srcs = glob(["include/*.glsl"]),
    visibility = ["//bench/check:__subpackages__"],
)

UBER_LOW = ["LAYERS=1", "LIGHTS=2"]

UBER_MEDIUM = ["LAYERS=2", "LIGHTS=4", "NORMAL_MAPS", "SUN", "DECALS"]

UBER_RICH = ["NORMAL_MAPS", "SUN", "DECALS", "PARALLAX"]

UBER_HIGH = ["LAYERS=3", "LIGHTS=4", "SOFT_SHADOWS=16"] + UBER_RICH

UBER_ULTRA = ["LAYERS=4", "LIGHTS=8", "SOFT_SHADOWS=32", "COAT_AND_SHEEN", "WEATHER"] + UBER_RICH

filegroup(
    name = "corpus",
    srcs = [
        glsl("scene/deferred_light.frag", "vulkan1.0"),
        glsl("scene/dual_quaternion.vert", "vulkan1.1"),
        glsl("scene/gbuffer_bindless.frag", "vulkan1.3"),
        glsl("scene/mesh.vert", "vulkan1.0"),
        glsl("scene/mesh.vert", "vulkan1.1", "skinned", ["SKINNED"]),
        glsl("scene/mesh.vert", "vulkan1.3", "morphed", ["SKINNED", "MORPHED"]),
        glsl("scene/meshlet.mesh", "vulkan1.3"),
        glsl("scene/meshlet.task", "vulkan1.3"),
        glsl("scene/mobile_lit.frag", "vulkan1.0"),
        glsl("scene/ocean.vert", "spirv1.2"),
        glsl("scene/particle.frag", "vulkan1.3"),
        glsl("scene/particle.vert", "vulkan1.0"),
        glsl("scene/pbr_clustered.frag", "vulkan1.2"),
        glsl("scene/ray_march.frag", "vulkan1.1"),
        glsl("scene/shadow_cube.geom", "vulkan1.0"),
        glsl("scene/shadow_depth.frag", "vulkan1.0"),
        glsl("scene/shadow_depth.vert", "vulkan1.1"),
        glsl("scene/sky.frag", "spirv1.1"),
        glsl("scene/terrain.frag", "vulkan1.2"),
        glsl("scene/terrain.tesc", "vulkan1.0"),
        glsl("scene/terrain.tese", "spirv1.4"),
        glsl("scene/uber.frag", "vulkan1.0", "low", UBER_LOW),
        glsl("scene/uber.frag", "vulkan1.1", "medium", UBER_MEDIUM),
        glsl("scene/uber.frag", "vulkan1.2", "high", UBER_HIGH),
        glsl("scene/uber.frag", "vulkan1.3", "ultra", UBER_ULTRA),
        glsl("ui/text.frag", "vulkan1.1"),
        glsl("ui/ui.frag", "vulkan1.0"),
        glsl("ui/ui.vert", "vulkan1.0"),
        glsl("post/bloom_downsample.frag", "vulkan1.0"),
        glsl("post/bloom_upsample.frag", "vulkan1.1"),
        glsl("post/exposure_histogram.comp", "vulkan1.0"),
        glsl("post/fullscreen.vert", "vulkan1.0"),
        glsl("post/gaussian_blur.comp", "spirv1.2"),
        glsl("post/msaa_resolve.frag", "spirv1.1"),
        glsl("post/reflections.frag", "spirv1.4"),
        glsl("post/ssao.frag", "vulkan1.1"),
        glsl("post/taa.frag", "vulkan1.2"),
        glsl("post/tonemap.frag", "vulkan1.3"),
        glsl("compute/big_multiply.comp", "vulkan1.0"),
        glsl("compute/bitonic_sort.comp", "spirv1.1"),
        glsl("compute/depth_pyramid.comp", "vulkan1.1"),
        glsl("compute/expression_vm.comp", "vulkan1.0"),
        glsl("compute/fft.comp", "vulkan1.2"),
        glsl("compute/hash_insert.comp", "vulkan1.2"),
        glsl("compute/instance_culling.comp", "vulkan1.1"),
        glsl("compute/light_culling.comp", "spirv1.4"),
        glsl("compute/matmul.comp", "vulkan1.1"),
        glsl("compute/matmul.comp", "vulkan1.3", "half", ["HALF"]),
        glsl("compute/nbody.comp", "vulkan1.1"),
        glsl("compute/particle_update.comp", "vulkan1.2"),
        glsl("compute/point_splat.comp", "vulkan1.2"),
        glsl("compute/prefix_sum.comp", "vulkan1.0"),
        glsl("compute/quantized_dense.comp", "vulkan1.2"),
        glsl("compute/radix_sort.comp", "vulkan1.3"),
        glsl("compute/scene_graph.comp", "vulkan1.2"),
        glsl("compute/softmax.comp", "vulkan1.1"),
        glsl("compute/sparse_multiply.comp", "vulkan1.3"),
        glsl("raytracing/bvh_trace.comp", "vulkan1.3"),
        glsl("raytracing/foliage.rahit", "vulkan1.2"),
        glsl("raytracing/marble.rcall", "vulkan1.2"),
        glsl("raytracing/path.rchit", "vulkan1.2"),
        glsl("raytracing/path.rgen", "vulkan1.3"),
        glsl("raytracing/path.rmiss", "spirv1.4"),
        glsl("raytracing/query_shadows.frag", "vulkan1.2"),
        glsl("raytracing/sphere.rint", "vulkan1.2"),
    ],
    visibility = ["//visibility:public"],
)

# Built with NonSemantic debug information. For most other shaders, glslang 12 writes line and
# column numbers that current validators reject.
WITH_DEBUG_INFO = [
    ("compute/depth_pyramid.comp", "vulkan1.1"),
    ("compute/nbody.comp", "vulkan1.2"),
    ("compute/quantized_dense.comp", "vulkan1.2"),
    ("post/bloom_upsample.frag", "vulkan1.0"),
    ("raytracing/sphere.rint", "vulkan1.2"),
    ("scene/mobile_lit.frag", "vulkan1.3"),
]

# Built with OpLine and source text.
WITH_LINES = [
    ("compute/expression_vm.comp", "vulkan1.0"),
    ("compute/prefix_sum.comp", "vulkan1.1"),
    ("post/tonemap.frag", "vulkan1.3"),
    ("scene/mesh.vert", "vulkan1.2"),
    ("scene/pbr_clustered.frag", "vulkan1.2"),
    ("scene/ray_march.frag", "vulkan1.3"),
]

filegroup(
    name = "features",
    srcs = [
        assembly("assembly/bare_branches.comp.spvasm", "spv1.3"),
        assembly("assembly/copies.comp.spvasm", "spv1.4"),
        assembly("assembly/decoration_groups.comp.spvasm", "spv1.0"),
        assembly("assembly/early_join.comp.spvasm", "spv1.3"),
        assembly("assembly/entry_points.multi.spvasm", "spv1.4"),
        assembly("assembly/float_controls.comp.spvasm", "spv1.4"),
        assembly("assembly/loop_headers.comp.spvasm", "spv1.3"),
        assembly("assembly/no_domain.tese.spvasm", "spv1.3"),
        assembly("assembly/rare_functions.comp.spvasm", "spv1.3"),
        assembly("assembly/spec_constant_ops.comp.spvasm", "spv1.4"),
        assembly("assembly/switches.comp.spvasm", "spv1.3"),
        assembly("assembly/undefined_lanes.comp.spvasm", "spv1.6"),
        assembly("assembly/unreachable.comp.spvasm", "spv1.3"),
        assembly("assembly/variable_pointers.comp.spvasm", "spv1.3"),
        glsl("faults/array_from_struct.comp", "vulkan1.1"),
        glsl("faults/negated_quotient.comp", "vulkan1.1"),
        glsl("faults/relaxed_copies.comp", "vulkan1.1"),
        glsl("faults/unrolled_index.comp", "vulkan1.1"),
        glsl("faults/unrolled_returns.comp", "vulkan1.1"),
        glsl("lowering/early_exits.vert", "vulkan1.1"),
        glsl("lowering/functions.comp", "vulkan1.1"),
        glsl("lowering/layouts.comp", "vulkan1.1"),
        glsl("lowering/linear_algebra.comp", "vulkan1.1"),
        glsl("lowering/narrow_arithmetic.comp", "vulkan1.1"),
        glsl("machine/array_flow.comp", "vulkan1.2"),
        glsl("machine/array_shapes.comp", "vulkan1.2"),
        glsl("machine/atomics.comp", "vulkan1.2"),
        glsl("machine/attributes.vert", "vulkan1.2"),
        glsl("machine/conditions.comp", "vulkan1.2"),
        glsl("machine/dashes.geom", "vulkan1.0"),
        glsl("machine/device_addresses.comp", "vulkan1.2"),
        glsl("machine/distances.tesc", "vulkan1.2"),
        glsl("machine/distant_indices.comp", "vulkan1.2"),
        glsl("machine/divergence.comp", "vulkan1.2"),
        glsl("machine/domains.tese", "vulkan1.0"),
        glsl("machine/domains.tese", "vulkan1.1", "isolines", ["ISOLINES"]),
        glsl("machine/domains.tese", "vulkan1.2", "quads", ["QUADS"]),
        glsl("machine/exports.vert", "vulkan1.1"),
        glsl("machine/far_distance.geom", "vulkan1.2"),
        glsl("machine/half_colour.frag", "vulkan1.2"),
        glsl("machine/helper_memory.frag", "vulkan1.2"),
        glsl("machine/helpers.frag", "vulkan1.3"),
        glsl("machine/helpers_in_loops.frag", "vulkan1.2"),
        glsl("machine/interpolation.frag", "vulkan1.2"),
        glsl("machine/kills.frag", "vulkan1.2"),
        glsl("machine/lane_masks.comp", "vulkan1.2"),
        glsl("machine/narrow_storage.comp", "vulkan1.2"),
        glsl("machine/native_functions.comp", "vulkan1.2"),
        glsl("machine/patch_sums.tesc", "vulkan1.1"),
        glsl("machine/preamble.comp", "vulkan1.2"),
        glsl("machine/scratch_array.comp", "vulkan1.2"),
        glsl("machine/shared_vectors.comp", "vulkan1.2"),
        glsl("machine/short_integers.comp", "vulkan1.2"),
        glsl("machine/sprites.geom", "vulkan1.2"),
        glsl("machine/stencil.frag", "vulkan1.2"),
        glsl("machine/strips.geom", "vulkan1.1"),
        glsl("machine/strips.geom", "vulkan1.2", "counted", ["COUNTED"]),
        glsl("machine/uniform_memory.comp", "vulkan1.2"),
        glsl("machine/votes.comp", "vulkan1.1"),
        glsl("machine/varyings.frag", "vulkan1.2"),
    ] + [
        glsl(src, env, "debug", flags = ["-gVS"])
        for src, env in WITH_DEBUG_INFO
    ] + [
        glsl(src, env, "lines", flags = ["-g"])
        for src, env in WITH_LINES
    ],
    visibility = ["//visibility:public"],
)

filegroup(
    name = "textures",
    srcs = [
        glsl("textures/attachments.frag", "vulkan1.2"),
        glsl("textures/chosen_images.comp", "vulkan1.2"),
        glsl("textures/descriptor_arrays.comp", "vulkan1.2"),
        glsl("textures/far_slots.frag", "vulkan1.2"),
        glsl("textures/fetching.frag", "vulkan1.2"),
        glsl("textures/fragment_stores.frag", "vulkan1.2"),
        glsl("textures/half_texels.frag", "vulkan1.2"),
        glsl("textures/image_formats.comp", "vulkan1.2"),
        glsl("textures/image_shapes.comp", "vulkan1.2"),
        glsl("textures/min_level.frag", "vulkan1.2"),
        glsl("textures/relaxed_texels.frag", "vulkan1.2"),
        glsl("textures/sampling.frag", "vulkan1.2"),
        glsl("textures/sampling_variants.frag", "vulkan1.2"),
        glsl("textures/separate_samplers.frag", "vulkan1.2"),
        glsl("textures/storage_images.comp", "vulkan1.2"),
        glsl("textures/subgroup_operations.comp", "vulkan1.2"),
        glsl("textures/subgroup_operations.comp", "vulkan1.2", "wide", ["WIDE"]),
        glsl("textures/texel_packing.comp", "vulkan1.2"),
        glsl("textures/vertex_gradients.vert", "vulkan1.2"),
    ],
    visibility = ["//visibility:public"],
)

# Those of :textures that ask too much of V3D, cut down.
filegroup(
    name = "modest_textures",
    srcs = [
        glsl("textures/image_formats.comp", "vulkan1.2", "declared", ["NO_UNFORMATTED_STORES"]),
    ] + [
        glsl("textures/%s.frag" % name, "vulkan1.2", half.lower(), [half])
        for name in ["fetching", "sampling", "sampling_variants"]
        for half in ["LOWER", "UPPER"]
    ],
    visibility = ["//visibility:public"],
)

sn_sh_test(
    name = "stages_test",
    srcs = ["stages_test.sh"],
    data = [":corpus", ":features", "//:tree"],
)

sn_sh_test(
    name = "modules_test",
    srcs = ["modules_test.sh"],
    data = [":corpus", ":features", ":modest_textures", ":textures"] + glob(["*/*"], exclude = ["include/*"]),
)
