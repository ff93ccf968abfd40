// Loads, stores and atomics through an address that is chosen at run time.
#version 460
#extension GL_EXT_buffer_reference : require
layout(local_size_x = 4) in;
layout(buffer_reference) buffer B {
  uint n;
  uvec2 v[];
};
layout(push_constant) uniform P {
  B a;
  B b;
}
pc;
void main() {
  uint g = gl_GlobalInvocationID.x;
  B p = (g & 1) == 0 ? pc.a : pc.b;
  atomicAdd(p.n, g);
  p.v[g] = p.v[g].yx + 1;
}
