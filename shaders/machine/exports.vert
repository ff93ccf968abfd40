// The outputs that come with extensions.
#version 450
#extension GL_ARB_shader_viewport_layer_array : require
#extension GL_EXT_multiview : require
layout(location = 0) in vec4 p;
out float gl_CullDistance[2];

void main() {
  gl_Position = p;
  gl_Layer = gl_VertexIndex & 1;
  gl_ViewportIndex = gl_ViewIndex + gl_InstanceIndex & 3;
  gl_CullDistance[0] = p.y;
  gl_CullDistance[1] = p.z;
}
