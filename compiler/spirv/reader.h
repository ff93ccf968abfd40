// Reads SPIR-V 1.0 to 1.6, as Vulkan uses it, into the IR. docs/spirv.md says what is kept.
#ifndef SN_SPIRV_READER_H
#define SN_SPIRV_READER_H

#include "compiler/ir/ir.h"

struct sn_read_options {
  sn_simplifier *simplify; // folds as the module is built; may be null
  // Gives the constant that an expression of constants equals, or none; may be null.
  sn_value (*evaluate)(struct sn_module *m, const struct sn_expr *expr);
  bool skip_dead_functions;
  const char *entry; // null: every entry point
  // For machine targets: keeps only this one of the entry points that `entry` allows, counting from
  // 1, and takes each specialisation constant that `specs` does not set at its default. 0: neither.
  uint32_t ordinal;
  const sinter_spec *specs;
  size_t spec_count;
};

// Does it start with SPIR-V's magic number, in either byte order?
bool sn_looks_like_spirv(const void *input, size_t size);

// Fills a module that was just reset. Returns how many entry points `entry` allows.
uint32_t sn_read_spirv(struct sn_module *m, const void *input, size_t size,
                       const struct sn_read_options *options);

#endif
