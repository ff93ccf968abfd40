// The text form of a compile key, which docs/key.md describes.
#ifndef SN_COMPILER_CLI_KEY_H
#define SN_COMPILER_CLI_KEY_H

#include "compiler/include/sinter.h"

// Both return null after a message. The key and its bindings are one block, for free().
sinter_key *key_from_text(const char *text);
sinter_key *key_from_file(const char *path);

#endif
