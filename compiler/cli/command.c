// Parses the command line. The library checks the names of targets and passes, and destination.c
// checks where the output goes.
#include "compiler/cli/command.h"

#include <ctype.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#include "compiler/cli/key.h"
#include "compiler/cli/message.h"

enum { MAX_THREADS = 1024 };

enum long_option {
  OPTION_TARGET = 256, // past the short options
  OPTION_EMIT,
  OPTION_PASSES,
  OPTION_ENTRY,
  OPTION_SPEC,
  OPTION_MAX_REGISTERS,
  OPTION_NEXT_STAGE,
  OPTION_KEY,
  OPTION_KEY_FILE,
  OPTION_STATS,
  OPTION_TIME_PASSES,
  OPTION_PRINT_AFTER,
  OPTION_VALIDATE,
  OPTION_OUT_DIR,
  OPTION_LIST_PASSES,
  OPTION_VERSION,
  OPTION_HELP,
};

static const struct option long_options[] = {
    {"target", required_argument, NULL, OPTION_TARGET},
    {"emit", required_argument, NULL, OPTION_EMIT},
    {"passes", required_argument, NULL, OPTION_PASSES},
    {"entry", required_argument, NULL, OPTION_ENTRY},
    {"spec", required_argument, NULL, OPTION_SPEC},
    {"max-registers", required_argument, NULL, OPTION_MAX_REGISTERS},
    {"next-stage", required_argument, NULL, OPTION_NEXT_STAGE},
    {"key", required_argument, NULL, OPTION_KEY},
    {"key-file", required_argument, NULL, OPTION_KEY_FILE},
    {"stats", no_argument, NULL, OPTION_STATS},
    {"time-passes", no_argument, NULL, OPTION_TIME_PASSES},
    {"print-after", required_argument, NULL, OPTION_PRINT_AFTER},
    {"validate", no_argument, NULL, OPTION_VALIDATE},
    {"out-dir", required_argument, NULL, OPTION_OUT_DIR},
    {"list-passes", no_argument, NULL, OPTION_LIST_PASSES},
    {"version", no_argument, NULL, OPTION_VERSION},
    {"help", no_argument, NULL, OPTION_HELP},
    {0},
};

void command_print_help(FILE *stream) {
  fputs("Usage: sinter [OPTION]... INPUT...\n"
        "\n"
        "Optimises shaders, or compiles them for a GPU.\n"
        "An INPUT is a SPIR-V module, or Sinter's IR text. `-` is standard input or output.\n"
        "\n"
        "Options:\n"
        "  --target=NAME       one of:",
        stream);
  for (size_t i = 0; sinter_target_name(i); i++)
    fprintf(stream, " %s", sinter_target_name(i));
  fputs(" (default: spirv)\n"
        "  -O, -O0             optimise (the default), or do not\n"
        "  --emit=bin|asm|ir   write the binary (the default), its disassembly, or the IR\n"
        "  --passes=A,B        run these passes in place of the optimiser\n"
        "  --entry=NAME        keep only the entry points of this name\n"
        "  --spec=ID=VALUE     set a specialisation constant; may be repeated\n"
        "  --max-registers=N   on a GPU target, spill rather than use more than N registers\n"
        "                      (vec4s on a6xx)\n"
        "  --next-stage=STAGE  on a GPU target, feed tess-control or geometry, not the rasteriser\n"
        "  --key=TEXT          on a GPU target, describe the pipeline around the shader, as in\n"
        "                      'binding 0 1 4; attribute 0 xy; varying 2 xyz; target 0; robust'\n"
        "  --key-file=FILE     the same, from a file\n"
        "  --stats             print a shader-db line for each entry point; a binary is\n"
        "                      then written only with -o or --out-dir\n"
        "  --time-passes       print each pass's time and memory to standard error\n"
        "  --print-after=PASS  print the IR to standard error after PASS, or after `all`\n"
        "  --validate          check the IR after each pass\n"
        "  -j N                compile N inputs at once; the output stays the same\n"
        "  -o FILE             write to FILE, not to standard output\n"
        "  --out-dir DIR       write a file in DIR for each input, named after it\n"
        "  --list-passes       list the names that --passes takes\n"
        "  --version           print the version\n"
        "  -h, --help          print this text\n"
        "\n"
        "Exit status: 0 fine; 1 an input was refused; 2 wrong usage or a broken set-up.\n"
        "\n"
        "Examples:\n"
        "  sinter blur.spv -o blur.opt.spv\n"
        "  sinter --target=a6xx --emit=asm blur.spv\n"
        "  sinter --stats -j 8 shaders/*.spv\n",
        stream);
}

// Reads decimal digits. Returns what follows them, or null if there are none or they overflow.
static const char *parse_number(const char *text, uint32_t *number) {
  if (!isdigit((unsigned char)*text))
    return NULL;
  char *end;
  unsigned long long value = strtoull(text, &end, 10);
  *number = (uint32_t)value;
  return value <= UINT32_MAX ? end : NULL;
}

static bool parse_registers(struct command *command, const char *text) {
  char *end = NULL;
  unsigned long count = strtoul(text, &end, 10);
  if (*end || count < 1 || count > UINT8_MAX) {
    complain(stderr, "--max-registers takes a number from 1 to %d, not '%s'", UINT8_MAX, text);
    return false;
  }
  command->options.max_registers = (uint32_t)count;
  return true;
}

static bool parse_threads(struct command *command, const char *text) {
  const char *end = parse_number(text, &command->threads);
  if (end && !*end && command->threads >= 1 && command->threads <= MAX_THREADS)
    return true;
  complain(stderr, "-j takes a number from 1 to %d, not '%s'", MAX_THREADS, text);
  return false;
}

// As with every other option, the last value given for an id wins.
static bool parse_spec(struct command *command, const char *text) {
  uint32_t id;
  const char *end = parse_number(text, &id);
  if (!end || end[0] != '=' || !end[1]) {
    complain(stderr, "--spec takes ID=VALUE with a decimal 32-bit ID, not '%s'", text);
    return false;
  }
  size_t slot = 0;
  while (slot < command->options.spec_count && command->specs[slot].id != id)
    slot++;
  command->specs[slot] = (sinter_spec){id, end + 1};
  if (slot == command->options.spec_count)
    command->options.spec_count++;
  return true;
}

static bool parse_emit(struct command *command, const char *text) {
  static const char *const names[] = {
      [SINTER_EMIT_BINARY] = "bin", [SINTER_EMIT_ASSEMBLY] = "asm", [SINTER_EMIT_IR] = "ir"};
  for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
    if (strcmp(text, names[i]) == 0) {
      command->options.emit = (sinter_emit)i;
      return true;
    }
  }
  complain(stderr, "--emit takes bin, asm or ir, not '%s'", text);
  return false;
}

static bool parse_level(struct command *command, const char *level) {
  command->options.optimise = !level;
  if (!level || strcmp(level, "0") == 0)
    return true;
  complain(stderr, "unknown option '-O%s': the levels are -O and -O0", level);
  return false;
}

static bool apply_option(struct command *command, int option, const char *value) {
  switch (option) {
  case 'O':
    return parse_level(command, value);
  case 'j':
    return parse_threads(command, value);
  case OPTION_EMIT:
    return parse_emit(command, value);
  case OPTION_SPEC:
    return parse_spec(command, value);
  case OPTION_NEXT_STAGE:
    command->options.next_stage = value;
    return true;
  case OPTION_MAX_REGISTERS:
    return parse_registers(command, value);
  case OPTION_KEY:
  case OPTION_KEY_FILE:
    free(command->key);
    command->key = option == OPTION_KEY ? key_from_text(value) : key_from_file(value);
    command->key_is_standard_input |= option == OPTION_KEY_FILE && strcmp(value, "-") == 0;
    command->options.key = command->key;
    return command->key;
  case 'o':
    command->output = value;
    break;
  case OPTION_OUT_DIR:
    command->out_dir = value;
    break;
  case OPTION_TARGET:
    command->options.target = value;
    break;
  case OPTION_PASSES:
    command->options.passes = value;
    break;
  case OPTION_ENTRY:
    command->options.entry = value;
    break;
  case OPTION_PRINT_AFTER:
    command->options.print_after = value;
    break;
  case OPTION_VALIDATE:
    command->options.validate = true;
    break;
  case OPTION_STATS:
    command->stats = true;
    break;
  case OPTION_TIME_PASSES:
    command->time_passes = true;
    break;
  case OPTION_LIST_PASSES:
    command->action = ACTION_LIST_PASSES;
    break;
  case OPTION_VERSION:
    command->action = ACTION_VERSION;
    break;
  case 'h':
  case OPTION_HELP:
    command->action = ACTION_HELP;
    break;
  }
  return true;
}

// Explains getopt's ':' or '?'. `word` is the last argument that it finished with.
static void complain_of_option(int error, const char *word) {
  if (error == ':')
    complain(stderr, "%s needs a value", word);
  else if (optopt >= OPTION_TARGET)
    complain(stderr, "%.*s takes no value", (int)strcspn(word, "="), word);
  else if (optopt)
    complain(stderr, "unknown option '-%c'; try --help", optopt);
  else
    complain(stderr, "unknown option '%s'; try --help", word);
}

// Returns why the options cannot work together, or null.
static const char *find_conflict(const struct command *command) {
  size_t standard_inputs = command->key_is_standard_input;
  for (size_t i = 0; i < command->input_count; i++)
    standard_inputs += strcmp(command->inputs[i], "-") == 0;

  if (command->input_count == 0)
    return "no input; try --help";
  if (standard_inputs > 1)
    return "standard input can be read only once";
  if (command->output && command->out_dir)
    return "give -o or --out-dir, not both";
  if ((command->output && !*command->output) || (command->out_dir && !*command->out_dir))
    return "the output's name is empty";
  if (command->stats && command->options.emit == SINTER_EMIT_IR)
    return "--stats describes the encoded code, and --emit=ir stops before encoding";
  return NULL;
}

bool command_parse(struct command *command, int argc, char **argv) {
  *command = (struct command){.options = SINTER_DEFAULT_OPTIONS, .threads = 1};
  command->specs = or_exit(calloc((size_t)argc, sizeof *command->specs));
  command->options.specs = command->specs;

  for (int option; (option = getopt_long(argc, argv, ":O::j:o:h", long_options, NULL)) != -1;) {
    if (option == ':' || option == '?') {
      complain_of_option(option, argv[optind - 1]);
      return false;
    }
    if (!apply_option(command, option, optarg))
      return false;
  }
  command->inputs = argv + optind;
  command->input_count = (size_t)(argc - optind);

  const char *conflict = command->action == ACTION_COMPILE ? find_conflict(command) : NULL;
  if (conflict)
    complain(stderr, "%s", conflict);
  return !conflict;
}

void command_free(struct command *command) {
  free(command->specs);
  free(command->key);
}
