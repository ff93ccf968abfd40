#version 450
// Slots past what an instruction can hold, and slots that differ between lanes.
#extension GL_EXT_nonuniform_qualifier : require
layout(set = 0, binding = 0) uniform sampler2D many[140];
layout(set = 1, binding = 0) uniform texture2D few[3];
layout(set = 1, binding = 1, rgba8) uniform readonly image2D stored[3];
layout(set = 2, binding = 0) uniform sampler filters[2];
layout(location = 0) in vec4 p;
layout(location = 0) out vec4 far;
layout(location = 1) out vec4 varied;
layout(location = 2) out ivec4 sizes;

void main() {
  uint i = uint(gl_FragCoord.x) % 3u;
  far = textureLod(many[20], p.xy, 0.0) + textureLod(many[139], p.zw, 0.0) +
        texture(many[130], p.xy);
  varied = textureLod(many[nonuniformEXT(i)], p.xy, 0.0) +
           textureLod(nonuniformEXT(sampler2D(few[i], filters[i & 1u])), p.zw, 0.0) +
           imageLoad(stored[nonuniformEXT(i)], ivec2(1)) + texelFetch(many[30], ivec2(0), 0);
  sizes = ivec4(textureSize(many[21], 0), textureSize(many[nonuniformEXT(i)], 0));
}
