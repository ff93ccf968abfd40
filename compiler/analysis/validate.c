// The order of the validator's stages, and its messages.
#include "compiler/analysis/validate.h"

#include <stdarg.h>
#include <stdio.h>

#include "compiler/analysis/validate_internal.h"

static void describe_function(const struct sn_validator *c, char *text, size_t size) {
  const struct sn_module *m = c->m;
  sn_value function = c->block ? sn_owner(c, c->block) : SN_NO_VALUE;
  if (!function) {
    (void)snprintf(text, size, "the module");
    return;
  }
  (void)snprintf(text, size, "function %%%u", sn_index(m, function));
  if (!c->notes_are_sound)
    return;
  sn_for_notes (m, note, function) {
    if (sn_op(m, note) == SN_OP_NAME)
      (void)snprintf(text, size, "function \"%.64s\"", sn_string(m, note, 0));
  }
}

void sn_invalid(const struct sn_validator *c, const char *format, ...) {
  const struct sn_module *m = c->m;
  char fault[192];
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(fault, sizeof fault, format, arguments);
  va_end(arguments);
  char place[112] = "";
  if (c->value && sn_op(m, c->value) < SN_OP_COUNT) {
    (void)snprintf(place, sizeof place, "%s %%%u in ", sn_op_name(sn_op(m, c->value)),
                   sn_index(m, c->value));
  } else if (c->block && sn_owner(c, c->block)) {
    (void)snprintf(place, sizeof place, "block %u in ", sn_block_index(m, c->block));
  }
  char function[96];
  describe_function(c, function, sizeof function);
  sn_fail(m->env, SINTER_ERROR_INTERNAL, "invalid IR: %s: %s (%s%s)", c->rule, fault, place,
          function);
}

void sn_validate(struct sn_module *m) {
  size_t mark = m->env->scratch.top;
  struct sn_validator c = {.m = m};
  c.values = sn_scratch_zeroed(m->env, struct sn_live_value, m->num_values);
  c.blocks = sn_scratch_zeroed(m->env, struct sn_live_block, m->num_blocks);
  sn_validate_lists(&c);
  c.notes_are_sound = true;
  sn_validate_operands(&c);
  sn_validate_uses(&c);
  sn_validate_structure(&c);
  sn_validate_declarations(&c);
  sn_validate_types(&c);
  sn_validate_dominance(&c);
  sn_arena_drop_to(&m->env->scratch, mark);
}
