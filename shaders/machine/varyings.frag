// Every kind of varying, and the built-ins of a fragment.
#version 460
layout(location = 0) in vec3 a;
layout(location = 1) noperspective in vec2 b;
layout(location = 2) centroid in float c;
layout(location = 2, component = 1) centroid in float c2;
layout(location = 3) flat in ivec2 d;
layout(location = 4) sample in float e;
layout(location = 5) in Blk {
  mat2 m;
  flat uint k;
  float w[2];
}
blk;
in float gl_ClipDistance[5];
layout(location = 0) out vec4 o;
layout(location = 0, index = 1) out vec4 o1;
void main() {
  o = vec4(a, c + c2 + e) + gl_FragCoord;
  if (gl_FrontFacing)
    o.xy += b * blk.m + vec2(d) + gl_PointCoord;
  else
    o.z += blk.w[1] + blk.k + gl_ClipDistance[4];
  o1 = vec4(gl_SamplePosition, gl_SampleID + gl_PrimitiveID, gl_HelperInvocation);
  gl_FragDepth = a.y;
  gl_SampleMask[0] = gl_SampleMaskIn[0];
}
