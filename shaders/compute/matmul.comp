// C = A * B for row-major matrices, tiled through shared memory with a 2x2 block in registers.
// With HALF the matrices are stored in 16 bits; sums are always in 32.
#version 460
#extension GL_EXT_control_flow_attributes : require
#ifdef HALF
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#extension GL_EXT_shader_16bit_storage : require
#define ELEMENT float16_t
#else
#define ELEMENT float
#endif

layout(local_size_x = 8, local_size_y = 8) in;
const uint TILE = 16u;
const uint MAX_SIDE = 4096u;

layout(set = 0, binding = 0, std430) readonly buffer A { ELEMENT a[]; };
layout(set = 0, binding = 1, std430) readonly buffer B { ELEMENT b[]; };
layout(set = 0, binding = 2, std430) writeonly buffer C { ELEMENT c[]; };
layout(push_constant) uniform Shape { uvec3 shape; };  // rows, columns, depth
shared ELEMENT tile_a[TILE][TILE + 1u];                // padded against bank conflicts
shared ELEMENT tile_b[TILE][TILE + 1u];

void load_tiles(uvec3 size, uvec2 corner, uint k) {
  for (uint i = gl_LocalInvocationIndex; i < TILE * TILE; i += 64u) {
    uvec2 at = uvec2(i % TILE, i / TILE);
    uvec2 in_a = uvec2(k, corner.y) + at;
    uvec2 in_b = uvec2(corner.x, k) + at;
    tile_a[at.y][at.x] = all(lessThan(in_a, size.zx)) ? a[in_a.y * size.z + in_a.x] : ELEMENT(0);
    tile_b[at.y][at.x] = all(lessThan(in_b, size.yz)) ? b[in_b.y * size.y + in_b.x] : ELEMENT(0);
  }
}

void main() {
  // Shrinks the shape until it fits the buffers.
  uvec3 size = clamp(shape, 1u, MAX_SIDE);
  size.y = min(size.y, min(b.length(), c.length()));
  size.z = min(size.z, min(a.length(), b.length() / size.y));
  size.x = min(size.x, min(a.length() / size.z, c.length() / size.y));

  uvec2 corner = gl_WorkGroupID.xy * TILE;
  uvec2 own = gl_LocalInvocationID.xy * 2u;
  float sums[2][2] = {{0.0, 0.0}, {0.0, 0.0}};
  for (uint k = 0u; k < size.z; k += TILE) {
    load_tiles(size, corner, k);
    barrier();
    [[unroll]] for (uint i = 0u; i < TILE; ++i) {
      [[unroll]] for (uint y = 0u; y < 2u; ++y) {
        [[unroll]] for (uint x = 0u; x < 2u; ++x) {
          sums[y][x] = fma(float(tile_a[own.y + y][i]), float(tile_b[i][own.x + x]), sums[y][x]);
        }
      }
    }
    barrier();
  }
  for (uint i = 0u; i < 4u; ++i) {
    uvec2 at = corner + own + uvec2(i & 1u, i >> 1);
    if (all(lessThan(at, size.yx))) {
      c[at.y * size.y + at.x] = ELEMENT(sums[i >> 1][i & 1u]);
    }
  }
}
