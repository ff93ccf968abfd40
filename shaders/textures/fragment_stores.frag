#version 450
// Only live lanes on the path may write an image, and a helper must still read one.
#extension GL_EXT_demote_to_helper_invocation : require
layout(binding = 0, r32ui) uniform uimage2D counters;
layout(binding = 1, rgba8) uniform writeonly image2D marks;
layout(binding = 2, rgba16f) uniform readonly image2D heights;
layout(location = 0) out vec4 colour;

void main() {
  ivec2 at = ivec2(gl_FragCoord.xy);
  imageAtomicAdd(counters, ivec2(0, 0), 1);
  if ((at.x & 1) == 0)
    imageAtomicAdd(counters, ivec2(1, 0), 3);
  if ((at.x + at.y) % 3 == 0)
    demote;
  imageAtomicAdd(counters, ivec2(0, 1), -1);
  if (at.x < 4 && at.y < 4 && at.x != at.y)
    imageStore(marks, at, vec4(at.x, at.y, 0, 4) / 4);
  colour = dFdxFine(imageLoad(heights, at & 1));
}
