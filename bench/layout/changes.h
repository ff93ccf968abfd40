// What differs between the layouts of two builds.
//
//   CHANGE  {name, text, base?: LAYOUT, new?: LAYOUT, fields: [FIELD_CHANGE], through?, budget?,
//            has_grown, is_over}
//   FIELD_CHANGE  {name, change: "added"|"removed"|"resized"|"retyped"|"moved"|"inside", text,
//                  base?: FIELD, new?: FIELD, through?}
//
// `through` names the embedded struct that brought the change, and "inside" is a field of which
// nothing else has changed. `is_over` is growth that no budget allows.
#ifndef BENCH_LAYOUT_CHANGES_H
#define BENCH_LAYOUT_CHANGES_H

#include "bench/support/json.h"

// Takes two results of layouts_read. With `names`, it keeps the changes of those structs, of the
// structs that embed them and of those that they embed. `budgets` may be null. Failures come first,
// and causes before their effects.
json_t *layouts_compare(const json_t *base, const json_t *new, const char *const *names,
                        const json_t *budgets);

#endif
