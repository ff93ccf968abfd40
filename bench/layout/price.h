// What a change in the size of the IR's structs costs in peak memory. docs/structs.md has the
// method, and docs/formats.md the records.
#ifndef BENCH_LAYOUT_PRICE_H
#define BENCH_LAYOUT_PRICE_H

#include "bench/support/json.h"

// Sets a shader's "peaks" from the runs of an "inspect" reply, if they say what is held: those runs
// that would be the peak under some sizes of the structs.
void price_keep_peaks(json_t *record, const json_t *runs);

// One build. Where two have shaders, they are the same modules in the same order.
struct priced_build {
  const json_t *structs; // a run's or layouts: "name", "size", and maybe "padding" and "alignment"
  const json_t *shaders; // records of compiled shaders; null if it was not run
};

// Whether any struct of the IR's nodes differs in size.
bool price_applies(const json_t *base_structs, const json_t *new_structs);

// The target whose compiles hold the structs that differ.
const char *price_target(const json_t *base_structs, const json_t *new_structs);

// Sets the document's "prices" and "peak_prediction", if the price applies and there are counts.
// `stand_in`, which may be null, lends its counts where neither side was run.
void price_add(json_t *document, const struct priced_build *base, const struct priced_build *new,
               const struct priced_build *stand_in);

// Under each shader's name, the signed bytes that its peak gains if only `structs`, which are some
// of NEW's, take their new sizes. Null where the price does not apply.
json_t *price_by_shader(const struct priced_build *base, const struct priced_build *new,
                        const json_t *structs);

#endif
