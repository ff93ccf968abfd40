// Each way to read a texel by its coordinates, and a comparison.
#version 450
layout(binding = 0) uniform isampler2DArray layered;
layout(binding = 1) uniform sampler2DMS samples;
layout(binding = 2) uniform usamplerBuffer texels;
layout(binding = 3, input_attachment_index = 0) uniform subpassInput attachment;
layout(binding = 4) uniform sampler2DShadow depths;
layout(location = 0) in vec3 place;
layout(location = 0) out ivec4 integers;
layout(location = 1) out vec4 floats;
layout(location = 2) out vec4 loaded;

void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  integers = ivec4(texelFetchOffset(layered, ivec3(pixel, 1), 1, ivec2(2, 1)).yw,
                   texelFetch(texels, pixel.x + 4 * pixel.y).xz);
  floats = vec4(texelFetch(samples, pixel.yx, pixel.x & 3).rgb, textureLod(depths, place, 0.0));
  loaded = subpassLoad(attachment);
}
