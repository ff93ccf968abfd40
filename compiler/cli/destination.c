// Decides where the outputs go before anything is compiled, so that a command which would overwrite
// one result with another, or run two binaries together, writes nothing at all.
#include "compiler/cli/destination.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "compiler/cli/files.h"
#include "compiler/cli/message.h"

static bool is_same_file(const struct stat *a, const char *path) {
  struct stat b;
  return stat(path, &b) == 0 && a->st_dev == b.st_dev && a->st_ino == b.st_ino;
}

// ---- --out-dir ----

static const char *output_extension(const sinter_options *options) {
  bool is_spirv = !options->target || strcmp(options->target, "spirv") == 0;
  if (options->emit == SINTER_EMIT_IR)
    return ".sir";
  if (options->emit == SINTER_EMIT_ASSEMBLY)
    return is_spirv ? ".spvasm" : ".asm";
  return is_spirv ? ".spv" : ".bin";
}

// Only an extension that names the format is replaced: in blur.vert and blur.frag it is the stage.
static char *output_path(const struct command *command, const char *input) {
  const char *name = strcmp(input, "-") == 0 ? "stdin" : basename(input);
  const char *dot = strrchr(name, '.');
  bool names_format = dot && (strcasecmp(dot, ".spv") == 0 || strcasecmp(dot, ".sir") == 0);
  int stem = (int)(names_format ? (size_t)(dot - name) : strlen(name));
  const char *folder = command->out_dir;
  char *path;
  int length = asprintf(&path, "%s%s%.*s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/",
                        stem, name, output_extension(&command->options));
  return or_exit(length < 0 ? NULL : path);
}

struct naming {
  const char *output;
  size_t input;
};

static int compare_namings(const void *left, const void *right) {
  const struct naming *a = left, *b = right;
  int order = strcmp(a->output, b->output);
  return order ? order : (a->input > b->input) - (a->input < b->input);
}

static bool check_names_differ(const struct destination *destination,
                               const struct command *command) {
  size_t count = destination->path_count;
  struct naming *sorted = or_exit(calloc(count, sizeof *sorted));
  for (size_t i = 0; i < count; i++)
    sorted[i] = (struct naming){destination->paths[i], i};
  qsort(sorted, count, sizeof *sorted, compare_namings);

  bool differ = true;
  for (size_t i = 1; i < count; i++) {
    if (strcmp(sorted[i - 1].output, sorted[i].output) == 0) {
      complain(stderr, "%s: both %s and %s would be written here", sorted[i].output,
               command->inputs[sorted[i - 1].input], command->inputs[sorted[i].input]);
      differ = false;
    }
  }
  free(sorted);
  return differ;
}

static bool check_inputs_survive(const struct destination *destination,
                                 const struct command *command) {
  for (size_t i = 0; i < destination->path_count; i++) {
    struct stat output;
    if (stat(destination->paths[i], &output) == 0 && is_same_file(&output, command->inputs[i])) {
      complain(stderr, "%s: its output would replace it; choose another --out-dir, or use -o",
               command->inputs[i]);
      return false;
    }
  }
  return true;
}

static void make_room_for_paths(struct destination *destination, size_t count) {
  *destination = (struct destination){TO_FILES, or_exit(calloc(count, sizeof(char *))), count};
}

static bool plan_folder(struct destination *destination, const struct command *command) {
  make_room_for_paths(destination, command->input_count);
  for (size_t i = 0; i < command->input_count; i++)
    destination->paths[i] = output_path(command, command->inputs[i]);
  if (!check_names_differ(destination, command) || !check_inputs_survive(destination, command))
    return false;
  int error = make_folders(command->out_dir);
  if (error)
    complain(stderr, "%s: cannot create the folder: %s", command->out_dir, strerror(error));
  return !error;
}

// ---- -o, and standard output ----

static bool is_terminal(const char *path, const struct stat *info) {
  int descriptor = S_ISCHR(info->st_mode) ? open(path, O_WRONLY | O_NOCTTY | O_NONBLOCK) : -1;
  if (descriptor < 0)
    return false;
  bool result = isatty(descriptor);
  close(descriptor);
  return result;
}

static bool check_stream(const struct command *command, bool to_terminal, bool shared_with_stats) {
  const char *fault = NULL;
  if (command->options.emit != SINTER_EMIT_BINARY)
    return true;
  if (command->input_count > 1)
    fault = "several binaries need --out-dir; -o /dev/null discards them";
  else if (to_terminal)
    fault = "will not write a binary to a terminal; use -o FILE, --emit=asm or --stats";
  else if (shared_with_stats)
    fault = "--stats and the binary cannot share standard output";
  if (fault)
    complain(stderr, "%s", fault);
  return !fault;
}

static bool plan_standard_output(struct destination *destination, const struct command *command) {
  struct stat info;
  if (fstat(STDOUT_FILENO, &info) == 0 && is_same_file(&info, "/dev/null"))
    return true;
  destination->kind = TO_STANDARD_OUTPUT;
  return check_stream(command, isatty(STDOUT_FILENO), command->stats);
}

static bool plan_file(struct destination *destination, const struct command *command) {
  struct stat info;
  bool exists = stat(command->output, &info) == 0;
  if (exists && is_same_file(&info, "/dev/null"))
    return true;
  // Replacing the file behind standard output would undo the shell's `>>`.
  if (exists && is_same_file(&info, "/dev/stdout"))
    return plan_standard_output(destination, command);
  if (command->input_count > 1) {
    complain(stderr, "-o takes the output of one input; use --out-dir for several");
    return false;
  }
  make_room_for_paths(destination, 1);
  destination->paths[0] = or_exit(strdup(command->output));
  return check_stream(command, exists && is_terminal(command->output, &info), false);
}

bool destination_plan(struct destination *destination, const struct command *command) {
  *destination = (struct destination){.kind = TO_NOWHERE};
  if (command->out_dir)
    return plan_folder(destination, command);
  if (command->output && strcmp(command->output, "-") != 0)
    return plan_file(destination, command);
  if (!command->output && command->stats && command->options.emit == SINTER_EMIT_BINARY)
    return true;
  return plan_standard_output(destination, command);
}

void destination_free(struct destination *destination) {
  for (size_t i = 0; i < destination->path_count; i++)
    free(destination->paths[i]);
  free(destination->paths);
}
