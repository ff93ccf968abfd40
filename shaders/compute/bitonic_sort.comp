// Sorts each block of 128 depths in shared memory, for drawing from back to front.
#version 460

layout(local_size_x = 64) in;
const uint BLOCK = 2u * gl_WorkGroupSize.x;

layout(set = 0, binding = 0, std430) buffer Depths { float depths[]; };
shared int keys[BLOCK];

// Maps float bits to integers of the same order, NaNs included. It is its own inverse.
int ordered(int bits) { return bits ^ ((bits >> 31) & 0x7fffffff); }

void main() {
  uint lane = gl_LocalInvocationIndex;
  uint first = gl_WorkGroupID.x * BLOCK;
  for (uint i = lane; i < BLOCK; i += gl_WorkGroupSize.x) {
    keys[i] = first + i < depths.length() ? ordered(floatBitsToInt(depths[first + i])) : 0x7fffffff;
  }
  for (uint size = 2u; size <= BLOCK; size *= 2u) {
    for (uint gap = size / 2u; gap > 0u; gap /= 2u) {
      barrier();
      uint low = 2u * lane - lane % gap;
      int a = keys[low];
      int b = keys[low + gap];
      if ((a > b) == ((low & size) == 0u)) {
        keys[low] = b;
        keys[low + gap] = a;
      }
    }
  }
  barrier();
  for (uint i = lane; i < BLOCK && first + i < depths.length(); i += gl_WorkGroupSize.x) {
    depths[first + i] = intBitsToFloat(ordered(keys[i]));
  }
}
