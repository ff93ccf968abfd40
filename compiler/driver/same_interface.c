// A test tool: do two SPIR-V modules look the same to the application that uses them?
//
//   same_interface BEFORE AFTER [BEFORE AFTER]...     each a file, or a folder of .spv files
//
// It compares entry points with their execution modes and interfaces, global variables other than
// Private ones, and the constants that have a SpecId or are a built-in; each with its decorations
// and its whole type. It shares no code or table with the compiler, so that a fault cannot agree
// with itself. Modules must be valid and in the host's byte order.
//
// Ids and order are free, and pointers make cycles, so a declaration is known by a hash that is
// refined in rounds: each round mixes in the last round's hashes of what it refers to.
#include <dirent.h>
#include <limits.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { ROUNDS = 64, HEADER_WORDS = 5, PRIVATE = 6, SPEC_ID = 1, BUILT_IN = 11 };

enum opcode {
  ENTRY_POINT = 15,
  EXECUTION_MODE = 16,
  FUNCTION = 54,
  VARIABLE = 59,
  DECORATE = 71,
  MEMBER_DECORATE = 72,
  GROUP_DECORATE = 74,
  GROUP_MEMBER_DECORATE = 75,
  EXECUTION_MODE_ID = 331,
  DECORATE_ID = 332,
  DECORATE_STRING = 5632,
  MEMBER_DECORATE_STRING = 5633,
};

// The words of a declaration: r is the result, i an id, l a literal. The last letter repeats.
static const char *layout_of(const uint32_t *instr) {
  switch (instr[0] & 0xffff) {
  case 19 ... 22: // void, bool, int, float
  case 26:        // sampler
  case 4472:      // ray query
  case 5341:      // acceleration structure
    return "rl";
  case 23 ... 25: // vector, matrix, image
    return "ril";
  case 27 ... 30: // sampled image, arrays, struct
  case 4456:      // cooperative matrices
  case 5358:
    return "ri";
  case 32: // pointer
    return "rli";
  case 1:         // undef
  case 41 ... 43: // scalar constants
  case 46:        // null
  case 48 ... 50: // scalar specialisation constants
    return "irl";
  case 44: // composites
  case 51:
    return "iri";
  case 52: // OpSpecConstantOp: shuffle, extract and insert end in literals
    return instr[3] == 81 ? "irlil" : instr[3] == 79 || instr[3] == 82 ? "irliil" : "irli";
  case VARIABLE:
    return "irli";
  default:
    return "";
  }
}

struct id {
  const uint32_t *declaration;
  uint64_t hash;
  uint64_t next_hash;
  uint64_t decorations; // a sum, as their order is free
  uint64_t modes;
  bool is_public_constant;
};

struct fact {
  uint64_t hash;
  const char *what;
  uint32_t id;
};

struct module {
  const char *path;
  uint32_t *words;
  const uint32_t *end; // of the globals
  struct id *ids;
  struct fact *facts;
  size_t num_facts;
};

#define FOR_GLOBALS(m, at)                                                                         \
  for (const uint32_t *(at) = (m)->words + HEADER_WORDS; (at) < (m)->end; (at) += *(at) >> 16)

static _Noreturn void give_up(const char *path, const char *cause) {
  (void)fprintf(stderr, "%s: %s\n", path, cause);
  exit(2);
}

static uint64_t mix(uint64_t hash, uint64_t value) {
  hash = (hash * 31 + value + 1) * 0x9e3779b97f4a7c15;
  return hash ^ hash >> 29;
}

static uint64_t hash_from(const struct module *m, const uint32_t *instr, uint32_t first,
                          const char *layout) {
  uint64_t hash = 0;
  for (uint32_t i = first; i < instr[0] >> 16; i++, layout += layout[1] != 0) {
    if (*layout != 'r')
      hash = mix(hash, *layout == 'i' ? m->ids[instr[i]].hash : instr[i]);
  }
  return hash;
}

// A decoration's weight depends on the member, so that a group's sum can be moved to one.
static uint64_t member_weight(uint32_t member) {
  return mix(1, member) | 1;
}

static void add_annotation(struct module *m, const uint32_t *instr) {
  enum opcode opcode = instr[0] & 0xffff;
  bool takes_ids = opcode == DECORATE_ID || opcode == EXECUTION_MODE_ID;
  if (opcode == DECORATE || opcode == DECORATE_ID || opcode == DECORATE_STRING) {
    m->ids[instr[1]].decorations += hash_from(m, instr, 2, takes_ids ? "li" : "l");
    m->ids[instr[1]].is_public_constant |= instr[2] == SPEC_ID || instr[2] == BUILT_IN;
  } else if (opcode == MEMBER_DECORATE || opcode == MEMBER_DECORATE_STRING) {
    m->ids[instr[1]].decorations += hash_from(m, instr, 3, "l") * member_weight(instr[2]);
  } else if (opcode == EXECUTION_MODE || opcode == EXECUTION_MODE_ID) {
    m->ids[instr[1]].modes += hash_from(m, instr, 2, takes_ids ? "li" : "l");
  } else if (opcode == GROUP_DECORATE) {
    for (uint32_t i = 2; i < instr[0] >> 16; i++)
      m->ids[instr[i]].decorations += m->ids[instr[1]].decorations;
  } else if (opcode == GROUP_MEMBER_DECORATE) {
    for (uint32_t i = 2; i < instr[0] >> 16; i += 2)
      m->ids[instr[i]].decorations += m->ids[instr[1]].decorations * member_weight(instr[i + 1]);
  }
}

static void refine(struct module *m) {
  uint32_t bound = m->words[3];
  for (struct id *id = m->ids; id < m->ids + bound; id++)
    id->decorations = id->modes = 0;
  FOR_GLOBALS(m, instr) {
    add_annotation(m, instr);
  }
  for (struct id *id = m->ids; id < m->ids + bound; id++) {
    const uint32_t *instr = id->declaration;
    if (instr)
      id->next_hash = mix(mix(hash_from(m, instr, 1, layout_of(instr)), *instr), id->decorations);
  }
  for (struct id *id = m->ids; id < m->ids + bound; id++)
    id->hash = id->next_hash;
}

static uint64_t hash_entry_point(const struct module *m, const uint32_t *instr) {
  uint64_t hash = mix(instr[1], m->ids[instr[2]].modes);
  uint32_t i = 3;
  do
    hash = mix(hash, instr[i]);
  while (instr[i++] >> 24);
  for (; i < instr[0] >> 16; i++) {
    const struct id *variable = &m->ids[instr[i]];
    if (variable->declaration && variable->declaration[3] != PRIVATE)
      hash += variable->hash;
  }
  return hash;
}

static void list_facts(struct module *m) {
  FOR_GLOBALS(m, instr) {
    enum opcode opcode = instr[0] & 0xffff;
    struct fact *fact = &m->facts[m->num_facts];
    if (opcode == ENTRY_POINT)
      *fact = (struct fact){hash_entry_point(m, instr), "entry point", instr[2]};
    else if (opcode == VARIABLE && instr[3] != PRIVATE)
      *fact = (struct fact){m->ids[instr[2]].hash, "variable", instr[2]};
    else if (layout_of(instr)[0] == 'i' && m->ids[instr[2]].is_public_constant)
      *fact = (struct fact){m->ids[instr[2]].hash, "constant", instr[2]};
    m->num_facts += fact->what != NULL;
  }
}

static struct module load(const char *path) {
  struct stat status;
  FILE *file = fopen(path, "rb");
  if (!file || fstat(fileno(file), &status) != 0)
    give_up(path, "cannot be opened");
  size_t count = (size_t)status.st_size / 4;
  struct module m = {.path = path, .words = calloc(count + 1, 4)};
  if (!m.words || count < HEADER_WORDS || fread(m.words, 4, count, file) != count ||
      m.words[0] != 0x07230203)
    give_up(path, "is not SPIR-V");
  (void)fclose(file);
  m.ids = calloc(m.words[3], sizeof *m.ids);
  m.facts = calloc(count, sizeof *m.facts);
  if (!m.ids || !m.facts)
    give_up(path, "out of memory");
  m.end = m.words + HEADER_WORDS;
  for (; m.end < m.words + count && (*m.end & 0xffff) != FUNCTION; m.end += *m.end >> 16) {
    if (*m.end >> 16 == 0)
      give_up(path, "has an instruction of no length");
    const char *layout = layout_of(m.end);
    if (*layout)
      m.ids[m.end[*layout == 'r' ? 1 : 2]].declaration = m.end;
  }
  for (int round = 0; round < ROUNDS; round++)
    refine(&m);
  list_facts(&m);
  return m;
}

static bool report_unmatched_and_free(struct module *m, const char *verb) {
  bool same = true;
  for (const struct fact *fact = m->facts; fact < m->facts + m->num_facts; fact++) {
    if (fact->what)
      printf("%s: %s %%%u is %s or changed\n", m->path, fact->what, fact->id, verb);
    same &= !fact->what;
  }
  free(m->words);
  free(m->ids);
  free(m->facts);
  return same;
}

static bool same_files(const char *before_path, const char *after_path) {
  struct module before = load(before_path);
  struct module after = load(after_path);
  for (struct fact *a = before.facts; a < before.facts + before.num_facts; a++) {
    for (struct fact *b = after.facts; a->what && b < after.facts + after.num_facts; b++) {
      if (b->what && a->hash == b->hash)
        a->what = b->what = NULL;
    }
  }
  bool none_lost = report_unmatched_and_free(&before, "lost");
  return report_unmatched_and_free(&after, "new") && none_lost;
}

struct tally {
  unsigned pairs;
  unsigned different;
};

static void compare_files(struct tally *tally, const char *before, const char *after) {
  tally->pairs++;
  tally->different += !same_files(before, after);
}

static void compare(struct tally *tally, const char *before, const char *after) {
  DIR *folder = opendir(before);
  if (!folder) {
    compare_files(tally, before, after);
    return;
  }
  for (const struct dirent *entry; (entry = readdir(folder));) {
    const char *suffix = strrchr(entry->d_name, '.');
    if (!suffix || strcmp(suffix, ".spv") != 0)
      continue;
    char paths[2][PATH_MAX];
    (void)snprintf(paths[0], PATH_MAX, "%s/%s", before, entry->d_name);
    (void)snprintf(paths[1], PATH_MAX, "%s/%s", after, entry->d_name);
    compare_files(tally, paths[0], paths[1]);
  }
  closedir(folder);
}

int main(int argc, char **argv) {
  if (argc < 3 || argc % 2 == 0)
    give_up("usage", "same_interface BEFORE AFTER [BEFORE AFTER]...");
  struct tally tally = {0};
  for (int i = 1; i < argc; i += 2)
    compare(&tally, argv[i], argv[i + 1]);
  printf("%u compared, %u different\n", tally.pairs, tally.different);
  return !tally.pairs || tally.different;
}
