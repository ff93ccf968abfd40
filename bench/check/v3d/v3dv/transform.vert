// Attributes with gaps, the built-ins of a vertex, and a position with perspective.
#version 450
layout(binding = 0) uniform Scene {
  mat4 to_clip;
  vec4 spare;
};
layout(push_constant) uniform Draw {
  vec2 shift;
};
layout(location = 0) in vec3 place;
layout(location = 2) in vec4 tint;
layout(location = 5) in ivec2 ids;
layout(location = 0) out vec3 colour;
layout(location = 3) out vec2 moved;
layout(location = 4) flat out int id;

void main() {
  gl_Position = to_clip * vec4(place, 1);
  colour = tint.wzy * 0.5;
  moved = place.xy + shift;
  id = ids.y + 3 * gl_VertexIndex + 100 * gl_InstanceIndex;
}
