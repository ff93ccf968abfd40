// Hashing of words. No output may depend on a hash, since handles differ between strategies.
#ifndef SN_BASE_HASH_H
#define SN_BASE_HASH_H

#include <stdint.h>

static inline uint64_t sn_hash_add(uint64_t hash, uint64_t word) {
  return (((hash << 23) | (hash >> 41)) ^ word) * 0x9e3779b97f4a7c15U;
}

// The product's high bits are the well-mixed ones.
static inline uint32_t sn_hash_finish(uint64_t hash) {
  return (uint32_t)(((hash ^ (hash >> 32)) * 0xd6e8feb86659fd93U) >> 32);
}

#endif
