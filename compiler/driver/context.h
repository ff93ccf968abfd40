// A context, and the state of the compile that runs in it.
#ifndef SN_DRIVER_CONTEXT_H
#define SN_DRIVER_CONTEXT_H

#include "compiler/base/meter.h"
#include "compiler/ir/ir.h"

struct sinter_context {
  struct sn_env env;
  struct sn_module module;
  struct sn_module spare; // empty between passes

  sinter_options options;
  size_t target;           // the options', as an index of sinter_target_name
  bool names_machine_pass; // in the options' `passes`
  struct sn_meter meter;
  const struct sn_machine *machine; // while the observer is told that a pass over it has ended
  const void *input;
  size_t input_size;

  // In the output arena.
  const void *output;
  size_t output_size;
  const sinter_entry_point *entry_points;
  size_t num_entry_points;
};

#endif
