#version 450
// More vertices than a wave has lanes, and an EndPrimitive before the first.
layout(lines) in;
layout(line_strip, max_vertices = 80) out;

out gl_PerVertex {
  vec4 gl_Position;
  float gl_ClipDistance[5];
};

void main() {
  for (int i = 0; i < 78; i++) {
    if (i % 3 == 0)
      EndPrimitive();
    gl_Position = mix(gl_in[0].gl_Position, gl_in[1].gl_Position, float(i) / 128.0);
    for (int j = 0; j < 5; j++)
      gl_ClipDistance[j] = gl_in[i & 1].gl_Position[j & 3];
    EmitVertex();
  }
}
