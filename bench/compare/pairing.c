// Matches the shaders of two runs, in time linear in their number.
#include "bench/compare/pairing.h"

#include <stdlib.h>

#include "bench/corpus/survey.h"

// The new run's records under their hashes, and under their hashes and names together.
static json_t *index_shaders(const json_t *shaders) {
  json_t *index = must(json_object());
  FOR_EACH (shader, shaders) {
    const char *hash = get_text(shader, "sha256");
    if (!*hash)
      continue;
    char *key = format_string("%s %s", hash, get_text(shader, "name"));
    json_object_set(index, key, shader);
    if (!json_object_get(index, hash))
      json_object_set(index, hash, shader);
    free(key);
  }
  return index;
}

// Copies of one module cost the same, so any stands for another; the name only picks the label.
static const json_t *find_partner(const json_t *index, const json_t *shader) {
  const char *hash = get_text(shader, "sha256");
  char *key = format_string("%s %s", hash, get_text(shader, "name"));
  const json_t *partner = json_object_get(index, key);
  free(key);
  return partner ? partner : json_object_get(index, hash);
}

static void list_shader(json_t *list, const json_t *failed) {
  json_t *entry = must(json_object());
  copy_field(entry, failed, "name");
  copy_field(entry, failed, "status");
  copy_field(entry, failed, "message");
  json_array_append_new(list, entry);
}

static size_t count_unmatched(const json_t *shaders, const json_t *other_index) {
  size_t count = 0;
  FOR_EACH (shader, shaders)
    count += record_is_measured(shader) && !find_partner(other_index, shader);
  return count;
}

static size_t count_measured(const json_t *shaders) {
  size_t count = 0;
  FOR_EACH (shader, shaders)
    count += record_is_measured(shader);
  return count;
}

struct pairing pairing_create(const json_t *base, const json_t *new, json_t *result) {
  const json_t *shaders[SIDES] = {json_object_get(base, "shaders"),
                                  json_object_get(new, "shaders")};
  json_t *index[SIDES] = {index_shaders(shaders[BASE]), index_shaders(shaders[NEW])};
  struct pairing pairing = {
      .run = {base, new},
      .pairs = allocate(json_array_size(shaders[BASE]), sizeof(struct pair)),
      .unmatched = {count_unmatched(shaders[BASE], index[NEW]),
                    count_unmatched(shaders[NEW], index[BASE])},
  };
  json_t *lost = must(json_array());
  json_t *gained = must(json_array());
  int64_t neither = 0;
  FOR_EACH (shader, shaders[BASE]) {
    const json_t *partner = find_partner(index[NEW], shader);
    bool before = record_is_measured(shader);
    bool after = partner && record_is_measured(partner);
    if (before && after)
      pairing.pairs[pairing.count++] = (struct pair){{shader, partner}};
    else if (before && partner)
      list_shader(lost, partner);
    else if (after)
      list_shader(gained, shader);
    else
      neither += !before;
  }
  pairing.is_whole = pairing.count == count_measured(shaders[BASE]) &&
                     pairing.count == count_measured(shaders[NEW]) && !pairing.unmatched[NEW];
  set_integer(result, "shared", (int64_t)pairing.count);
  set_integer(result, "compiled_by_neither", neither);
  json_object_set_new(result, "lost", lost);
  json_object_set_new(result, "gained", gained);
  json_decref(index[BASE]);
  json_decref(index[NEW]);
  return pairing;
}

void pairing_free(struct pairing *pairing) {
  free(pairing->pairs);
}

bool pairs_have(const struct pairing *pairing, const char *key) {
  for (size_t i = 0; i < pairing->count; i++)
    if (!json_object_get(pairing->pairs[i].shader[BASE], key) ||
        !json_object_get(pairing->pairs[i].shader[NEW], key))
      return false;
  return pairing->count > 0;
}
