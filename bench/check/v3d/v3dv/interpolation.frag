// Every kind of varying, the payload, derivatives, and targets of floats and integers.
#version 450
layout(location = 0) in vec3 smoothly;
layout(location = 1) noperspective in vec2 linearly;
layout(location = 2) centroid in float centred;
layout(location = 4) flat in ivec2 ids;
layout(location = 0) out vec4 values;
layout(location = 1) out ivec3 integers;
layout(location = 2) out vec4 place;
layout(location = 3) out vec2 slopes;

void main() {
  values = vec4(smoothly.xy, linearly.y, centred);
  integers = ivec3(ids.yx, gl_FrontFacing);
  place = gl_FragCoord;
  slopes = vec2(dFdx(smoothly.z), dFdy(linearly.x));
}
