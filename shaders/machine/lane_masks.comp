// The built-ins of a subgroup, and a buffer that differs from lane to lane.
#version 460
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_EXT_nonuniform_qualifier : require
layout(local_size_x = 80) in;
layout(binding = 0) buffer O { uvec4 r[]; }
o;
layout(binding = 1) buffer A { uint x; }
a[];
void main() {
  o.r[gl_GlobalInvocationID.x] = gl_SubgroupEqMask + 3 * gl_SubgroupGeMask + 5 * gl_SubgroupGtMask +
                                 7 * gl_SubgroupLeMask + 11 * gl_SubgroupLtMask +
                                 uvec4(gl_SubgroupID, gl_NumSubgroups, gl_SubgroupInvocationID,
                                       a[nonuniformEXT(gl_LocalInvocationIndex & 1)].x);
}
