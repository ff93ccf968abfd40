// Inserts keys into a lock-free table with linear probing. Zero marks an empty slot.
// Which slot a colliding key gets depends on scheduling.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_memory_scope_semantics : require
#pragma use_vulkan_memory_model
#include "random.glsl"

layout(local_size_x = 64) in;

struct Slot {
  uint key;
  uint occurrences;
};

layout(set = 0, binding = 0, std430) readonly buffer Keys { uint keys[]; };
layout(set = 0, binding = 1, std430) queuefamilycoherent buffer Table {
  uint overflowed;
  Slot slots[];
};

bool insert(uint key) {
  uint slot = hash(key) % slots.length();
  for (int probe = 0; probe < 32; ++probe) {
    uint found = atomicCompSwap(slots[slot].key, 0u, key, gl_ScopeQueueFamily, 0, 0, 0, 0);
    if (found == 0u || found == key) {
      atomicAdd(slots[slot].occurrences, 1u, gl_ScopeQueueFamily, 0, 0);
      return true;
    }
    slot = (slot + 1u) % slots.length();
  }
  return false;
}

void main() {
  uint index = gl_GlobalInvocationID.x;
  if (index < keys.length() && keys[index] != 0u && !insert(keys[index])) {
    atomicStore(overflowed, 1u, gl_ScopeQueueFamily, gl_StorageSemanticsBuffer,
                gl_SemanticsRelease);
  }
}
