// Each way to sample an image.
#version 450
layout(binding = 0) uniform sampler2D plain;
layout(binding = 1) uniform sampler2DArray layered;
layout(binding = 2) uniform samplerCube cube;
layout(binding = 3) uniform sampler3D volume;
layout(location = 0) in vec3 place;
layout(location = 1) flat in ivec2 offset;
layout(location = 0) out vec4 sampled;
layout(location = 1) out vec4 shaped;
layout(location = 2) out vec4 gathered;
layout(location = 3) out vec4 others;

void main() {
  sampled = vec4(texture(plain, place.xy).g, texture(plain, place.xy, 1.5).a,
                 textureLod(plain, place.xy, 1.0).r, textureOffset(plain, place.xy, ivec2(-3, 2)).b);
  shaped = vec4(texture(layered, place).r, texture(cube, place).g, textureLod(cube, place, 2.0).b,
                textureLodOffset(volume, place, 0.0, ivec3(1, -2, 3)).a);
  gathered = textureGatherOffset(plain, place.xy, (offset & 7) - 4, 2);
  others = vec4(textureQueryLod(plain, place.xy), textureSize(layered, 1).yz);
}
