// sinter-bench: picks the subcommand.
#include <errno.h>
#include <signal.h>
#include <string.h>

#include "bench/cli/command.h"
#include "bench/support/memory.h"
#include "compiler/include/sinter.h"

static const struct command *const commands[] = {
    &run_command,        &compare_command,  &track_command, &report_command, &bisect_command,
    &allocators_command, &structs_command,  &check_command, &peers_command,  &scaling_command,
    &micro_command,      &generate_command, &merge_command, &import_command};

static void print_usage(FILE *out) {
  fputs("Usage: sinter-bench COMMAND [OPTIONS] [ARGUMENTS]\n\n"
        "Measures the Sinter shader compiler's time, memory and struct sizes, pass by pass.\n"
        "`sinter-bench COMMAND --help` gives a command's options and an example.\n\n"
        "Commands:\n",
        out);
  for (size_t i = 0; i < COUNT_OF(commands); i++)
    fprintf(out, "  %-12s%s\n", commands[i]->name, commands[i]->summary);
  fputs("\nOptions:\n"
        "  --version   print the version\n"
        "  -h, --help  print this text\n\n"
        "Exit status: 0 fine; 1 a shader failed or a gate tripped; 2 wrong usage or a broken "
        "set-up.\n\n"
        "Examples:\n"
        "  sinter-bench run\n"
        "  sinter-bench compare main HEAD\n",
        out);
}

static enum exit_status dispatch(int argc, char **argv) {
  if (argc < 2) {
    print_usage(stderr);
    return EXIT_BROKEN;
  }
  for (size_t i = 0; i < COUNT_OF(commands); i++)
    if (strcmp(argv[1], commands[i]->name) == 0)
      return commands[i]->main(commands[i], argc - 1, argv + 1);
  if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0) {
    print_usage(stdout);
  } else if (strcmp(argv[1], "--version") == 0) {
    puts("sinter-bench " SINTER_VERSION);
  } else {
    complain("unknown command %s; see `sinter-bench --help`", argv[1]);
    return EXIT_BROKEN;
  }
  return EXIT_FINE;
}

int main(int argc, char **argv) {
  signal(SIGPIPE, SIG_IGN); // or `| head` would cost the output files and the exit status
  enum exit_status status = dispatch(argc, argv);
  // A reader that has seen enough, such as `head`, is no fault.
  if (fflush(stdout) != 0 && errno != EPIPE) {
    complain("cannot write standard output: %s", strerror(errno));
    return EXIT_BROKEN;
  }
  return status;
}
