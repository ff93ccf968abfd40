// Finds passes by name. Every search is linear in the tables, and runs only if an option asks.
#include "compiler/driver/pass_list.h"

#include <strings.h>

#include "compiler/driver/back_end.h"

#define SEPARATORS ", \t\r\n"

bool sn_is_called(const char *name, const char *text, size_t length) {
  return strlen(name) == length && strncasecmp(name, text, length) == 0;
}

// Moves the list to its next name, and returns that name's length; 0 at the end.
static size_t find_name(const char **list) {
  *list += strspn(*list, SEPARATORS);
  return strcspn(*list, SEPARATORS);
}

static enum sn_pass module_pass(const char *name, size_t length) {
  enum sn_pass pass = 0;
  while (pass < SN_PASS_COUNT && !sn_is_called(sn_name_of_pass(pass), name, length))
    pass++;
  return pass;
}

// The first target whose back end has the pass; 0, which is no machine, if none has.
static size_t first_target_with(const char *name, size_t length) {
  for (size_t target = 1; sinter_target_name(target); target++) {
    struct sn_back_end back_end = sn_back_end_at(target);
    if (sn_back_end_has_pass(&back_end, name, length))
      return target;
  }
  return 0;
}

// A pass that several machines share is listed once.
const char *sinter_pass_name(size_t index) {
  if (index < SN_PASS_COUNT)
    return sn_name_of_pass(index);
  index -= SN_PASS_COUNT;
  for (size_t target = 1; sinter_target_name(target); target++) {
    struct sn_back_end back_end = sn_back_end_at(target);
    for (size_t i = 0; i < back_end.num_passes; i++) {
      const char *name = back_end.passes[i].text;
      size_t earlier = 0;
      while (strcmp(back_end.passes[earlier].text, name) != 0)
        earlier++;
      if (earlier == i && first_target_with(name, strlen(name)) == target && index-- == 0)
        return name;
    }
  }
  return NULL;
}

bool sn_list_has_pass(const char *list, const char *name) {
  for (size_t length; (length = find_name(&list)); list += length) {
    if (sn_is_called(name, list, length))
      return true;
  }
  return false;
}

enum sn_pass sn_next_listed_pass(const char **list) {
  enum sn_pass pass = SN_PASS_COUNT;
  for (size_t length; pass == SN_PASS_COUNT && (length = find_name(list)); *list += length)
    pass = module_pass(*list, length);
  return pass;
}

// Returns whether it is a machine pass.
static bool check_name(sinter_context *c, const char *name, size_t length) {
  if (module_pass(name, length) != SN_PASS_COUNT)
    return false;
  struct sn_back_end back_end = sn_back_end_at(c->target);
  if (sn_back_end_has_pass(&back_end, name, length))
    return true;
  size_t owner = first_target_with(name, length);
  if (owner) {
    sn_fail(&c->env, SINTER_ERROR_USAGE, "\"%.*s\" is a pass of the target %s, not of %s",
            (int)length, name, sinter_target_name(owner), sinter_target_name(c->target));
  }
  sn_fail(&c->env, SINTER_ERROR_USAGE, "no pass is called \"%.*s\"", (int)SN_MIN(length, 100),
          name);
}

static bool is_reader_or_writer(const char *name) {
  for (size_t target = 0; sinter_target_name(target); target++) {
    if (strcasecmp(name, sn_back_end_at(target).writer) == 0)
      return true;
  }
  return sn_list_has_pass("read-spirv,read-ir,write-ir", name);
}

void sn_check_pass_names(sinter_context *c) {
  c->names_machine_pass = false;
  const char *list = c->options.passes;
  for (size_t length; list && (length = find_name(&list)); list += length)
    c->names_machine_pass |= check_name(c, list, length);
  const char *printed = c->options.print_after;
  if (printed && strcasecmp(printed, "all") != 0 && !is_reader_or_writer(printed) &&
      !first_target_with(printed, strlen(printed)))
    check_name(c, printed, strlen(printed));
}
