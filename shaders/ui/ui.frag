// Paints a rounded, bordered widget with a solid, gradient or image fill.
#version 460

const uint FILL_SOLID = 0u;
const uint FILL_LINEAR = 1u;
const uint FILL_RADIAL = 2u;
const uint FILL_CONIC = 3u;
const uint FILL_IMAGE = 4u;

layout(location = 0) noperspective in vec2 in_uv;
layout(location = 1) in vec4 in_color;
layout(location = 0) out vec4 out_color;
layout(set = 0, binding = 0) uniform sampler2D atlas;
layout(push_constant) uniform Widget {
  layout(offset = 16) vec4 radii;
  vec4 end_color;
  vec4 border_color;
  vec2 size;
  float border;
  uint fill;
} widget;

vec4 fill_color(vec2 p) {
  switch (widget.fill) {
    case FILL_LINEAR:
      return mix(in_color, widget.end_color, in_uv.x);
    case FILL_RADIAL:
      return mix(in_color, widget.end_color, min(2.0 * length(p), 1.0));
    case FILL_CONIC:
      return mix(in_color, widget.end_color, atan(p.y, p.x + 1e-6) / radians(360.0) + 0.5);
    case FILL_IMAGE:
      return in_color * texture(atlas, in_uv);
    case FILL_SOLID:
    default:
      return in_color;
  }
}

void main() {
  vec2 p = in_uv - 0.5;
  float radius = widget.radii[int(p.x > 0.0) + 2 * int(p.y > 0.0)];
  vec2 excess = (abs(p) - 0.5) * widget.size + radius;
  float edge = length(max(excess, 0.0)) + min(max(excess.x, excess.y), 0.0) - radius;
  vec4 color = mix(fill_color(p), widget.border_color, clamp(edge + widget.border, 0.0, 1.0));
  out_color = color * clamp(0.5 - edge, 0.0, 1.0);
}
