#version 450
// Images and samplers at an index that all lanes share, that only those on one path share, and that
// differs between lanes.
#extension GL_EXT_nonuniform_qualifier : require
layout(local_size_x = 5) in;
layout(binding = 0) uniform sampler2D combined[3];
layout(binding = 1) uniform texture2D images[3];
layout(binding = 2) uniform sampler samplers[2];
layout(binding = 3, r32i) uniform iimage2D stored[3];
layout(binding = 4) readonly buffer Choices { uint choices[2]; };
layout(binding = 5) writeonly buffer Results { vec4 results[5][3]; };

#define SAME(x) x
#define USE(row, index, marked)                                                                    \
  results[own][row] =                                                                              \
      vec4(textureLod(combined[marked(index % 3u)], at, 0).x,                                      \
           textureLod(marked(sampler2D(images[marked(index % 3u)], samplers[marked(index & 1u)])), \
                      at, 0).x,                                                                    \
           imageAtomicAdd(stored[marked(index % 3u)], ivec2(own, row), 5) & 0xffff,                \
           textureSize(combined[marked(index % 3u)], 0).x)

void main() {
  if (gl_WorkGroupID != uvec3(0))
    return;
  uint own = gl_LocalInvocationIndex;
  vec2 at = vec2(own, 3) * 0.171;
  USE(0, choices[0], SAME);
  if (own > 1)
    for (uint i = 0; i <= (choices[1] & 1u); i++)
      USE(1, (choices[i] + i), SAME);
  USE(2, own, nonuniformEXT);
}
