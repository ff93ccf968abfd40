// Small indices that are made from numbers too large for the 24-bit multiplier.
#version 460
#extension GL_EXT_scalar_block_layout : require
layout(local_size_x = 8) in;
layout(binding = 0) buffer Results { uint zero; uint results[8][8]; };
layout(binding = 1, scalar) uniform Uniforms { uvec3 rows[8]; uvec4 grid[8][3]; };
layout(push_constant, scalar) uniform Pushed { uvec3 pushed[8]; };
shared uvec3 triples[8];
shared uint plain[24];

void main() {
  if (gl_WorkGroupID != uvec3(0))
    return;
  uint own = gl_LocalInvocationIndex;
  triples[own] = uvec3(own, 10 + own, 20 + own);
  for (uint i = 0; i < 3; i++)
    plain[3 * own + i] = 3 * own + i;
  barrier();
  uint base = 0x03000000 | min(zero, own) & 8; // the compiler cannot see that this adds nothing
  uint far = base | own;
  results[own][0] = triples[far - 0x03000000].y;
  results[own][1] = rows[far - 0x03000000].z;
  results[own][2] = pushed[far - 0x03000000].x;
  results[own][3] = grid[far - 0x03000000][1].x;
  results[own][4] = plain[far * 3 - 0x09000000];
  results[own][5] = plain[far * 3 - base * 3];
}
