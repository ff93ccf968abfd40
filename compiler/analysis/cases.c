#include "compiler/analysis/cases.h"

#include "compiler/base/hash.h"

struct slot {
  uint64_t value;
  bool taken;
};

// False if the set, whose size is a power of two, has the value already.
static bool add_value(struct slot *set, size_t size, uint64_t value) {
  size_t i = sn_hash_finish(sn_hash_add(0, value)) & (size - 1);
  for (; set[i].taken; i = (i + 1) & (size - 1)) {
    if (set[i].value == value)
      return false;
  }
  set[i] = (struct slot){value, true};
  return true;
}

bool sn_repeats_case_value(const struct sn_module *m, sn_region region) {
  size_t num_values = 0;
  sn_for_arms (m, arm, region)
    num_values += sn_num_case_values(m, arm);
  size_t size = 1;
  while (size <= 2 * num_values)
    size *= 2;
  struct slot *set = sn_scratch_zeroed(m->env, struct slot, size);
  sn_for_arms (m, arm, region) {
    for (uint32_t i = 0; i < sn_num_case_values(m, arm); i++) {
      if (!add_value(set, size, sn_case_value(m, arm, i)))
        return true;
    }
  }
  return false;
}
