// The `sinter` command. It uses the library only through the public header; docs/sinter.md is its
// manual.
#include <errno.h>
#include <signal.h>
#include <string.h>

#include "compiler/cli/batch.h"

static enum exit_status compile(const struct command *command) {
  struct destination destination = {0};
  struct worker worker;
  if (!worker_init(&worker, command, &destination)) {
    complain(stderr, "not enough memory or address space to start");
    return STATUS_BROKEN;
  }
  enum exit_status status = STATUS_BROKEN;
  if (sinter_check_options(worker.context, &command->options) != SINTER_OK)
    complain(stderr, "%s", sinter_error(worker.context));
  else if (destination_plan(&destination, command))
    status = batch_compile(&worker);

  if (command->time_passes) {
    fflush(stdout);
    pass_table_print(&worker.passes, stderr);
  }
  worker_free(&worker);
  destination_free(&destination);
  return status;
}

static enum exit_status perform(const struct command *command) {
  switch (command->action) {
  case ACTION_COMPILE:
    return compile(command);
  case ACTION_HELP:
    command_print_help(stdout);
    break;
  case ACTION_VERSION:
    printf("sinter %s\n", sinter_version());
    break;
  case ACTION_LIST_PASSES:
    for (size_t i = 0; sinter_pass_name(i); i++)
      puts(sinter_pass_name(i));
    break;
  }
  return STATUS_FINE;
}

// A full disk must not pass for success. The cause is known only if the last write is what failed.
static enum exit_status finish_standard_output(void) {
  if (fflush(stdout) != 0)
    complain(stderr, "standard output: cannot write: %s", strerror(errno));
  else if (ferror(stdout))
    complain(stderr, "standard output: cannot write");
  return ferror(stdout) ? STATUS_BROKEN : STATUS_FINE;
}

int main(int argc, char **argv) {
  // A message is one write, so those of parallel jobs in a build do not mix.
  setvbuf(stderr, NULL, _IOLBF, 0);
  // Past `ulimit -f`, fail the write and clear its temporary file away, rather than die.
  signal(SIGXFSZ, SIG_IGN);

  struct command command;
  enum exit_status status = command_parse(&command, argc, argv) ? perform(&command) : STATUS_BROKEN;
  command_free(&command);
  return worse_status(status, finish_standard_output());
}
