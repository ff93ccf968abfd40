// A record for each shader of a corpus: what it is, whether it could be measured, and if not, why.
// Each subcommand adds its own figures to these records.
#ifndef BENCH_CORPUS_SURVEY_H
#define BENCH_CORPUS_SURVEY_H

#include "bench/corpus/corpus.h"
#include "bench/support/json.h"
#include "bench/support/memory.h"

// Adds figures to `record`, whose status starts as "ok", or calls record_fail.
typedef void survey_step(void *user, const struct bytes *module, json_t *record);

// Loads one shader at a time and hands it to `step`, under a progress bar. Returns the records.
json_t *survey(const struct corpus *corpus, survey_step *step, void *user);

// Loads one shader and describes its module in `record`, or fails the record.
bool survey_load(const struct shader *shader, struct bytes *module, json_t *record);

void record_fail(json_t *record, const char *status, const char *message);

// Whether a worker's reply is "ok". If it is not, the record takes over its status and message.
bool record_accept(json_t *record, const json_t *reply);

bool record_is_measured(const json_t *record);
bool record_is_skipped(const json_t *record);

// Counts the records, and hashes the modules. The hash depends on neither names nor order.
json_t *survey_summarise(const json_t *records);

// EXIT_FAILED if the summary counts a failure. Skips leave the status alone.
enum exit_status survey_exit_status(const json_t *summary);

#endif
