// Interpolation at an offset, at the centroid and at a sample.
#version 460
layout(location = 0) in vec3 a;
layout(location = 1) noperspective in vec2 b;
layout(location = 0) out vec4 o;
void main() {
  o = vec4(interpolateAtOffset(a, vec2(0.25, -0.125)) + interpolateAtCentroid(a),
           interpolateAtSample(b.y, 0));
}
