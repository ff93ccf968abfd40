#version 450
// Each kind of descriptor, at an index that differs between lanes.
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_samplerless_texture_functions : require
layout(local_size_x = 3) in;
layout(binding = 0) uniform Uniforms { ivec4 v[4]; } uniforms[3];
layout(binding = 1) buffer Buffers { int counter; int v[]; } buffers[3];
layout(binding = 2) uniform isamplerBuffer read_texels[3];
layout(binding = 3, r32i) uniform iimageBuffer written_texels[3];
layout(binding = 4, r32i) uniform iimage2D images[3];
layout(binding = 5) uniform itexture2D textures[];
layout(binding = 6) uniform utextureBuffer bare_texels;
layout(binding = 7) uniform sampler samplers[3];
layout(set = 1, binding = 0) writeonly buffer Results { ivec4 results[3][8]; };

void main() {
  if (gl_WorkGroupID != uvec3(0))
    return;
  int own = int(gl_LocalInvocationIndex);
  nonuniformEXT int i = (own + 1) % 3;
  results[own][0] = uniforms[i].v[own] + uniforms[i].v[3];
  results[own][1] = ivec4(buffers[i].v[own], atomicAdd(buffers[i].counter, 2),
                          buffers[i].v.length(), textureSize(read_texels[i]));
  buffers[i].v[own] = own;
  results[own][2] = texelFetch(read_texels[i], own);
  results[own][3] = ivec4(imageLoad(written_texels[i], own).x, imageSize(written_texels[i]),
                          imageAtomicAdd(written_texels[i], 5, own), textureSize(bare_texels));
  imageStore(written_texels[i], own, ivec4(own));
  results[own][4] = ivec4(imageSize(images[i]), imageAtomicOr(images[i], ivec2(3), 9),
                          textureQueryLevels(textures[i]));
  imageStore(images[i], ivec2(own), ivec4(i));
  results[own][5] = texelFetch(textures[i], ivec2(own), 1);
  results[own][6] =
      textureGather(nonuniformEXT(isampler2D(textures[i], samplers[own])), vec2(0.25));
  results[own][7] = ivec4(texelFetch(bare_texels, own));
}
