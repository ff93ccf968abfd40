// One input's whole job: read it, compile it, write the output, print the statistics.
#include "compiler/cli/worker.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct job {
  struct worker *worker;
  size_t input;
  const char *path;
  FILE *results;
  FILE *messages;
};

bool worker_init(struct worker *worker, const struct command *command,
                 const struct destination *destination) {
  *worker = (struct worker){.command = command, .destination = destination};
  worker->context = sinter_context_create();
  return worker->context != NULL;
}

void worker_free(struct worker *worker) {
  sinter_context_destroy(worker->context);
  free(worker->buffer.bytes);
  pass_table_free(&worker->passes);
}

// Earlier results go out first, so that the order holds when both streams share a file.
static FILE *message_stream(const struct job *job) {
  fflush(job->results);
  return job->messages;
}

static void record_pass(void *user, const sinter_pass_report *report) {
  const struct job *job = user;
  pass_table_add(&job->worker->passes, report, job->input);
}

static void print_ir(void *user, const char *pass, const char *text, size_t size) {
  const struct job *job = user;
  FILE *stream = message_stream(job);
  fprintf(stream, "; %s after %s\n", job->path, pass);
  fwrite(text, 1, size, stream);
  fflush(stream); // the next pass may be the crash that the user is hunting
}

static enum exit_status read_module(const struct job *job) {
  int error = read_input(&job->worker->buffer, job->path);
  if (error == EFBIG)
    complain(message_stream(job), "%s: larger than the limit of %d MiB", job->path, MAX_INPUT_MIB);
  else if (error)
    complain(message_stream(job), "%s: cannot read: %s", job->path, strerror(error));
  return error ? STATUS_REFUSED : STATUS_FINE;
}

static enum exit_status compile_module(struct job *job) {
  const struct worker *worker = job->worker;
  sinter_options options = worker->command->options;
  sinter_observer observer = {
      .user = job,
      .pass_end = worker->command->time_passes ? record_pass : NULL,
      .print = options.print_after ? print_ir : NULL,
  };
  // Without an observer the library measures nothing.
  if (observer.pass_end || observer.print)
    options.observer = &observer;

  sinter_status status =
      sinter_compile(worker->context, &options, worker->buffer.bytes, worker->buffer.size);
  if (status == SINTER_OK)
    return STATUS_FINE;
  complain(message_stream(job), "%s: %s", job->path, sinter_error(worker->context));
  return status == SINTER_ERROR_USAGE ? STATUS_BROKEN : STATUS_REFUSED;
}

static enum exit_status deliver_output(const struct job *job) {
  const struct destination *destination = job->worker->destination;
  size_t size;
  const void *bytes = sinter_output(job->worker->context, &size);
  if (destination->kind == TO_STANDARD_OUTPUT)
    fwrite(bytes, 1, size, job->results); // main checks the stream at the end
  if (destination->kind != TO_FILES)
    return STATUS_FINE;
  const char *path = destination->paths[job->input];
  int error = write_output(path, bytes, size);
  if (error)
    complain(message_stream(job), "%s: cannot write: %s", path, strerror(error));
  return error ? STATUS_BROKEN : STATUS_FINE;
}

static void print_statistics(const struct job *job) {
  const sinter_entry_point *entry;
  for (size_t i = 0; (entry = sinter_entry_point_at(job->worker->context, i)); i++) {
    fprintf(job->results, "%s - %s shader:", job->path, entry->stage);
    for (size_t j = 0; j < entry->statistic_count; j++)
      fprintf(job->results, "%s %" PRIu64 " %s", j ? "," : "", entry->statistics[j].value,
              entry->statistics[j].name);
    fputc('\n', job->results);
  }
}

enum exit_status worker_compile(struct worker *worker, size_t input, FILE *results,
                                FILE *messages) {
  struct job job = {worker, input, worker->command->inputs[input], results, messages};
  enum exit_status status = read_module(&job);
  if (status == STATUS_FINE)
    status = compile_module(&job);
  if (status == STATUS_FINE)
    status = deliver_output(&job);
  if (status == STATUS_FINE && worker->command->stats)
    print_statistics(&job);
  return status;
}
