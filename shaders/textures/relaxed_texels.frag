#version 450
// Results that may come as halves, with each pattern of channels that chooses other words.
layout(binding = 0) uniform mediump sampler2D plane;
layout(binding = 1) uniform mediump isampler2D integers;
layout(binding = 2, rgba8) uniform readonly mediump image2D stored;
layout(binding = 3, rgba16f) uniform readonly image2D halves;
layout(binding = 4, input_attachment_index = 0) uniform mediump subpassInput attachment;
layout(location = 0) in vec4 p;
layout(location = 1) flat in ivec2 n;
layout(location = 0) out vec4 results[3];
layout(location = 3) out ivec4 whole;

void main() {
  ivec2 at = n & 1;
  results[0] = vec4(texture(plane, p.xy).zw, textureLod(plane, p.zw, 0).xyw.zy);
  results[1] = vec4(textureGather(plane, p.yx, 1).xy, texelFetch(plane, at, 0).yx);
  results[2] = vec4(imageLoad(stored, at).wz, imageLoad(halves, at).xy) + subpassLoad(attachment);
  whole = texelFetch(integers, at, 0);
}
