#version 450
// Strips whose number and lengths are known only at run time, from several invocations.
layout(triangles_adjacency, invocations = 3) in;
layout(triangle_strip, max_vertices = 14) out;

layout(location = 0) in uvec2 shape[];
layout(location = 1) in vec4 colours[][2];

layout(location = 0) out vec4 colour;
layout(location = 1) out vec2 history[3];

#ifdef COUNTED
// A shader that writes memory runs past its own vertex.
layout(binding = 0) buffer Counts { uint counts[]; };
#endif

void emit(uint corner, uint strip) {
  gl_Position = gl_in[corner % 6u].gl_Position + float(strip);
  gl_Layer = gl_InvocationID;
  gl_ViewportIndex = int(strip);
  gl_PrimitiveID = gl_PrimitiveIDIn + 7;
  colour = colours[corner % 6u][strip & 1u];
  for (uint i = 0; i < 3; i++)
    history[(corner + i) % 3u] = vec2(i, corner);
  EmitVertex();
}

void main() {
  uint strips = shape[gl_InvocationID].x & 3u;
  uint emitted = 0;
  for (uint strip = 0; strip < strips; strip++) {
    uint corners = 1u + (shape[strip].y & 3u);
    for (uint corner = 0; corner < corners; corner++, emitted++)
      emit(corner + strip, strip);
    if (corners != 2u)
      EndPrimitive();
    if ((shape[5].x & 7u) == strip)
      return;
  }
  emit(5, 3);
  emit(4, 3);
#ifdef COUNTED
  counts[(gl_PrimitiveIDIn * 3 + gl_InvocationID) & 63] = emitted;
#endif
}
