// Growable arrays in scratch memory. Growing copies, so keep indices across a push, not pointers.
//
//   struct frames SN_VECTOR(struct frame);
//   struct frames stack = {0};
//   sn_push(env, &stack, frame);
#ifndef SN_BASE_VECTOR_H
#define SN_BASE_VECTOR_H

#include "compiler/base/env.h"

// NOLINTBEGIN(bugprone-macro-parentheses): a type cannot be parenthesised
#define SN_VECTOR(type)                                                                            \
  {                                                                                                \
    type *items;                                                                                   \
    uint32_t count;                                                                                \
    uint32_t capacity;                                                                             \
  }
// NOLINTEND(bugprone-macro-parentheses)

struct sn_words SN_VECTOR(uint32_t);

// Returns a larger copy of `items` with room for `needed` of them, zeroed beyond `count` on
// request.
void *sn_vector_grow(struct sn_env *env, const void *items, uint32_t count, uint32_t *capacity,
                     size_t needed, size_t item_bytes, bool zeroed);

// Makes room for `extra` more items.
#define sn_reserve(env, vector, extra)                                                             \
  ((void)(SN_UNLIKELY((size_t)(vector)->count + (extra) > (vector)->capacity) &&                   \
          ((vector)->items = sn_vector_grow(                                                       \
               env, (vector)->items, (vector)->count, &(vector)->capacity,                         \
               (size_t)(vector)->count + (extra), sizeof *(vector)->items, false))))

// The item must not itself push to this vector.
#define sn_push(env, vector, ...)                                                                  \
  do {                                                                                             \
    sn_reserve(env, vector, 1);                                                                    \
    (vector)->items[(vector)->count] = (__VA_ARGS__);                                              \
    (vector)->count++;                                                                             \
  } while (0)

#define sn_pop(vector) ((vector)->items[--(vector)->count])
#define sn_top(vector) (&(vector)->items[(vector)->count - 1])

// Uses a vector as a table by dense index, for passes that add values as they go: the address of
// entry `index`, which starts as zero. `count` is not used. Evaluates `index` more than once.
#define sn_entry(env, vector, index)                                                               \
  ((void)(SN_UNLIKELY((index) >= (vector)->capacity) &&                                            \
          ((vector)->items =                                                                       \
               sn_vector_grow(env, (vector)->items, (vector)->capacity, &(vector)->capacity,       \
                              (size_t)(index) + 1, sizeof *(vector)->items, true))),               \
   &(vector)->items[index])

#endif
