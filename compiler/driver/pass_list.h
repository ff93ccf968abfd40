// The names of passes, and the lists of them that `passes` takes: separated by commas, in any
// letter case and with any spaces around them.
#ifndef SN_DRIVER_PASS_LIST_H
#define SN_DRIVER_PASS_LIST_H

#include "compiler/driver/pass_manager.h"

// Whether the `length` characters at `text` are `name`.
bool sn_is_called(const char *name, const char *text, size_t length);

bool sn_list_has_pass(const char *list, const char *name);

// Takes the next pass over the module from a checked list, and passes over those of the machine.
// Returns SN_PASS_COUNT at the end.
enum sn_pass sn_next_listed_pass(const char **list);

// Fails unless `passes` and `print_after` name passes that the context's target has. Sets
// `names_machine_pass`.
void sn_check_pass_names(sinter_context *c);

#endif
