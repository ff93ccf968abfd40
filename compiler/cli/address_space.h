// How many threads fit under `ulimit -v`.
#ifndef SN_COMPILER_CLI_ADDRESS_SPACE_H
#define SN_COMPILER_CLI_ADDRESS_SPACE_H

#include <stddef.h>

// Returns how many workers, from 1 to `wanted`, can each have all the room that the first has.
// Call it while the process holds one worker and has one thread.
size_t address_space_share(size_t wanted);

#endif
