// SHA-256, by Nettle.
#include "bench/support/hash.h"

#include <nettle/base16.h>
#include <nettle/sha2.h>

struct hash hash_of(const void *data, size_t size) {
  struct sha256_ctx context;
  uint8_t digest[SHA256_DIGEST_SIZE];
  sha256_init(&context);
  sha256_update(&context, size, data);
  sha256_digest(&context, sizeof digest, digest);
  struct hash hash = {""};
  base16_encode_update(hash.text, sizeof digest, digest);
  return hash;
}
