// Writes the IR as SPIR-V.
//
// The bytes depend only on what the text form shows: never on handles, indices, the order of uses
// or the order of a block's predecessors. Exits must be legal (lower/legalise_exits.c).
#ifndef SN_SPIRV_WRITER_H
#define SN_SPIRV_WRITER_H

#include "compiler/ir/ir.h"

// Of a function and all that it calls.
struct sn_spirv_statistics {
  uint64_t instructions; // from OpFunction to OpFunctionEnd, without OpLine and OpNoLine
  uint64_t blocks;
  uint64_t loops;
  uint64_t calls;
};

struct sn_spirv_binary {
  const uint32_t *words; // in the environment's output arena
  size_t num_words;
  const struct sn_spirv_statistics *statistics; // for each entry point, in scratch memory
};

// May intern further types and constants; changes nothing else.
struct sn_spirv_binary sn_write_spirv(struct sn_module *m);

#endif
