#include "compiler/testing/any_module.h"

#include <stdlib.h>
#include <string.h>

enum option {
  UNOPTIMISED = 1 << 0,
  VALIDATES = 1 << 1,
  AS_ASSEMBLY = 1 << 2,
  AS_IR = 1 << 3,
  FEW_REGISTERS = 1 << 4,
  ROBUST = 1 << 5,
  FEEDS_GEOMETRY = 1 << 6,
  SPECIALISED = 1 << 7,
};

static sinter_options options_for(size_t target, uint32_t bits) {
  static const sinter_key robust = {sizeof robust, .robust = true};
  static const sinter_spec specs[] = {{0, "1"}, {1, "3"}, {2, "0"}};
  sinter_options options = SINTER_DEFAULT_OPTIONS;
  options.target = sinter_target_name(target);
  options.optimise = !(bits & UNOPTIMISED);
  options.validate = bits & VALIDATES;
  if (bits & (AS_ASSEMBLY | AS_IR))
    options.emit = bits & AS_ASSEMBLY ? SINTER_EMIT_ASSEMBLY : SINTER_EMIT_IR;
  options.specs = specs;
  options.spec_count = bits & SPECIALISED ? sizeof specs / sizeof *specs : 0;
  if (target) {
    options.max_registers = bits & FEW_REGISTERS ? 16 : 0;
    options.key = bits & ROBUST ? &robust : NULL;
    options.next_stage = bits & FEEDS_GEOMETRY ? "geometry" : NULL;
  }
  return options;
}

// Reads and validates, and no more.
static sinter_status read_only(sinter_context *context, const void *input, size_t size) {
  sinter_options options = options_for(0, UNOPTIMISED | VALIDATES);
  return sinter_compile(context, &options, input, size);
}

static bool can_read_own_output(sinter_context *context) {
  size_t size;
  const void *output = sinter_output(context, &size);
  void *copy = malloc(size);
  bool can = copy && read_only(context, memcpy(copy, output, size), size) == SINTER_OK;
  free(copy);
  return can;
}

const char *sn_try_any_module(sinter_context *context, const void *input, size_t size,
                              uint32_t *accepted) {
  uint32_t bits = 0;
  if (size >= (SN_OPTIONS_WORD + 1) * sizeof bits)
    memcpy(&bits, (const char *)input + SN_OPTIONS_WORD * sizeof bits, sizeof bits);
  if (read_only(context, input, size) == SINTER_ERROR_INTERNAL ||
      strstr(sinter_error(context), "read-spirv: invalid IR"))
    return "the reader makes only valid IR";
  for (size_t target = 0; sinter_target_name(target); target++) {
    sinter_options options = options_for(target, bits);
    sinter_status status = sinter_compile(context, &options, input, size);
    if (status == SINTER_ERROR_INTERNAL)
      return "no input is a fault of Sinter's";
    if (status != SINTER_OK && !*sinter_error(context))
      return "a refusal has a message";
    *accepted += status == SINTER_OK;
    if (status == SINTER_OK && !target && options.emit == SINTER_EMIT_BINARY &&
        !can_read_own_output(context))
      return "Sinter reads the SPIR-V that it writes";
  }
  return NULL;
}
