// Whether a lane is a helper, before and after it may be demoted. Derivatives show the answers.
#version 460
#extension GL_EXT_demote_to_helper_invocation : require
layout(location = 0) out vec4 o;

void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  bool before = helperInvocationEXT();
  if (pixel == ivec2(1, 0))
    demote;
  bool between = helperInvocationEXT();
  for (int i = 0; i < pixel.x; i++) {
    if (helperInvocationEXT())
      break;
    if (i == 2 && pixel.y == 2)
      demote;
  }
  o = vec4(dFdxFine(float(before)), dFdxFine(float(between)),
           dFdxFine(float(helperInvocationEXT())),
           dFdxFine(float(gl_HelperInvocation)));
}
