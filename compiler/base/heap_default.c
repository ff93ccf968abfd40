// The strategy of a table build that links no other: the linker takes this object only then.
#include "compiler/base/macros.h"

#ifdef SN_ADDRESS_SANITIZER
#include "compiler/base/heap_malloc.c" // NOLINT(bugprone-suspicious-include): it sees each node
#else
#include "compiler/base/heap_control.c" // NOLINT(bugprone-suspicious-include)
#endif
