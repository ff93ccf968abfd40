// Refuses types that nest too deeply, and recursion.
#include "compiler/analysis/admit.h"

#include "compiler/ir/ir.h"
#include "compiler/ir/limits.h"

// `heights` holds one more than a type's own. While its members are measured that is 1, so the
// pointer that closes a cycle adds nothing further. `depth` types lie above it.
static uint32_t measure_type(struct sn_module *m, sn_type type, uint32_t depth, uint32_t *heights) {
  uint32_t *height = &heights[sn_index(m, type)];
  if (!*height && depth <= SN_MAX_TYPE_DEPTH) {
    uint32_t tallest = 0;
    *height = 1;
    for (uint32_t slot = 0; slot < sn_num_srcs(m, type); slot++) {
      sn_value member = sn_src_value(m, type, slot);
      uint32_t own = sn_is_type(m, member) ? measure_type(m, member, depth + 1, heights) : 0;
      tallest = SN_MAX(tallest, own);
    }
    *height = tallest + 1;
  }
  if (!*height || *height - 1 > SN_MAX_TYPE_DEPTH)
    sn_fail(m->env, SINTER_ERROR_LIMIT, "types nest deeper than %d", SN_MAX_TYPE_DEPTH);
  return *height;
}

static void refuse_deep_types(struct sn_module *m) {
  uint32_t *heights = sn_scratch_zeroed(m->env, uint32_t, m->num_values);
  const sn_block lists[] = {m->interned, m->globals};
  for (size_t i = 0; i < SN_COUNT(lists); i++) {
    sn_for_instrs (m, v, lists[i]) {
      if (sn_is_type(m, v))
        measure_type(m, v, 0, heights);
    }
  }
}

// Adds `change` to the count of each function that `caller` calls, and lists those that reach 0.
static void count_calls(struct sn_module *m, sn_value caller, int change, uint32_t *calls,
                        struct sn_values *uncalled) {
  sn_for_blocks (m, block, caller) {
    sn_for_instrs (m, v, block) {
      if (sn_op(m, v) != SN_OP_FUNCTION_CALL)
        continue;
      sn_value callee = sn_src_value(m, v, 0);
      if ((calls[sn_index(m, callee)] += change) == 0)
        sn_push(m->env, uncalled, callee);
    }
  }
}

// Takes away each function that nothing calls, with its calls. Any that is left hangs on a cycle.
static void refuse_recursion(struct sn_module *m) {
  uint32_t *calls = sn_scratch_zeroed(m->env, uint32_t, m->num_values);
  struct sn_values uncalled = {0};
  uint32_t num_functions = 0;
  sn_for_functions (m, function) {
    count_calls(m, function, 1, calls, &uncalled);
    num_functions++;
  }
  sn_for_functions (m, function) {
    if (!calls[sn_index(m, function)])
      sn_push(m->env, &uncalled, function);
  }
  for (uint32_t i = 0; i < uncalled.count; i++)
    count_calls(m, uncalled.items[i], -1, calls, &uncalled);
  if (uncalled.count < num_functions)
    sn_fail(m->env, SINTER_ERROR_INPUT, "a function calls itself, directly or through others");
}

void sn_admit_module(struct sn_module *m) {
  size_t mark = m->env->scratch.top;
  refuse_deep_types(m);
  refuse_recursion(m);
  sn_arena_drop_to(&m->env->scratch, mark);
}
