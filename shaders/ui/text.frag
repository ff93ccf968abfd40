#version 320 es
// Draws glyphs from a distance field, with a coverage for each subpixel.
precision mediump float;

layout(location = 0) in highp vec2 in_uv;
layout(location = 1) in vec4 in_color;
layout(location = 0) out vec4 out_color;
layout(set = 0, binding = 0) uniform mediump sampler2D glyphs;

// The median of three channels keeps corners sharp.
float glyph_distance(highp vec2 uv) {
  vec3 d = texture(glyphs, uv).rgb;
  return clamp(d.b, min(d.r, d.g), max(d.r, d.g)) - 0.5;
}

void main() {
  highp vec2 third = dFdx(in_uv) / 3.0;
  vec3 d = vec3(glyph_distance(in_uv - third), glyph_distance(in_uv),
                glyph_distance(in_uv + third));
  vec3 coverage = clamp(d / max(fwidth(d.g), 0.001) + 0.5, 0.0, 1.0);
  out_color = in_color * vec4(coverage, coverage.g);
}
