// Lists the bindings, and follows an image, a sampler or a buffer back to its descriptor.
//
// The hardware has no descriptor sets: the driver writes what the shader needs of a descriptor into
// the stream. So one that is chosen at run time is a choice among all the words that it may be.
#include "compiler/analysis/divergence.h"
#include "compiler/v3d/select_memory.h"

void sn_v3d_plan_resources(struct sn_v3d_selector *s) {
  const struct sn_module *m = s->m;
  s->resources = sn_scratch_zeroed(m->env, struct sn_v3d_resources, 1);
  s->resources->places = sn_scratch_zeroed(m->env, uint32_t, m->num_values);
  struct sn_bindings all = sn_survey_globals(m, s->resources->places, "V3D 4.2");
  if (all.count >= SN_V3D_NO_BINDING)
    sn_v3d_refuse(s, "the shader uses more than %d bindings", SN_V3D_NO_BINDING - 1);
  for (uint32_t i = 0; i < all.count; i++) {
    const struct sn_binding *b = &all.items[i];
    sn_marray_push(s->p, &s->out->bindings,
                   (struct sn_v3d_binding){b->set, b->binding, b->kind, b->count});
  }
}

sn_value sn_v3d_variable_of(const struct sn_v3d_selector *s, sn_value pointer) {
  for (sn_value origin; (origin = sn_origin_of(s->m, pointer, false));)
    pointer = origin;
  return pointer;
}

struct search {
  struct sn_v3d_selector *s;
  struct sn_v3d_uniform word;
  uint32_t choices; // that it has taken so far
  struct sn_v3d_choice *found;
};

static void admit_choice(struct search *search, sn_value chooser, uint32_t count) {
  struct sn_v3d_selector *s = search->s;
  search->choices += count ? count : SN_V3D_MOST_CHOICES + 1;
  if (search->choices > SN_V3D_MOST_CHOICES)
    sn_v3d_refuse(s, "V3D 4.2 has no dynamic indexing among more than %d descriptors",
                  SN_V3D_MOST_CHOICES);
  search->found->is_divergent |= sn_divergence(s->m, chooser) != 0;
}

static struct sn_operand candidate(struct search *search, struct sn_v3d_uniform word) {
  return search->found->candidates[search->found->count++] = sn_v3d_uniform(search->s->out, word);
}

// An index that is out of range means the first element.
static struct sn_operand choose_element(struct search *search, struct sn_v3d_uniform word,
                                        struct sn_operand index, uint32_t count) {
  struct sn_v3d_selector *s = search->s;
  uint32_t first = word.element;
  word.element = 0;
  struct sn_operand chosen = candidate(search, word);
  for (word.element = 1; word.element < count; word.element++)
    chosen = sn_v3d_choose(s, sn_v3d_test(SN_V3D_EQUAL, index, sn_immediate(word.element - first)),
                           candidate(search, word), chosen);
  return chosen;
}

// NOLINTNEXTLINE(misc-no-recursion): at most SN_V3D_MOST_CHOICES deep
static struct sn_operand find_word(struct search *search, sn_value v) {
  struct sn_v3d_selector *s = search->s;
  const struct sn_module *m = s->m;
  struct sn_v3d_uniform word = search->word;
  struct sn_operand index = sn_immediate(0);
  sn_value chooser = SN_NO_VALUE;
  for (; sn_op(m, v) != SN_OP_VARIABLE; v = sn_origin_of(m, v, word.kind == SN_V3D_SAMPLER_STATE)) {
    if (sn_op(m, v) == SN_OP_SELECT && sn_has_slots(m, v)) {
      admit_choice(search, sn_src_value(m, v, 0), 1);
      struct sn_operand yes = find_word(search, sn_src_value(m, v, 1));
      struct sn_operand no = find_word(search, sn_src_value(m, v, 2));
      return sn_v3d_choose(s, sn_v3d_condition_of(s, sn_src(m, v, 0)), yes, no);
    }
    if (sn_op(m, v) != SN_OP_DEREF_ARRAY)
      continue;
    struct sn_operand term =
        sn_v3d_multiply(s, sn_v3d_get_src(s, v, 1), sn_immediate(sn_descriptors_in(m, v)));
    if (term.kind == SN_OPERAND_IMMEDIATE) {
      word.element += term.value;
    } else {
      index = sn_v3d_add(s, index, term);
      chooser = chooser && sn_divergence(m, chooser) ? chooser : sn_src_value(m, v, 1);
    }
  }
  if (!sn_is_resource(m, v))
    sn_v3d_refuse(s, "V3D 4.2 cannot keep descriptors in variables");
  word.binding = s->resources->places[sn_index(m, v)] - 1;
  if (!chooser)
    return candidate(search, word);
  uint32_t count = s->out->bindings.items[word.binding].count;
  admit_choice(search, chooser, count);
  return choose_element(search, word, index, count);
}

void sn_v3d_descriptor_choice(struct sn_v3d_selector *s, sn_value v, enum sn_v3d_uniform_kind kind,
                              uint32_t data, struct sn_v3d_choice *choice) {
  choice->is_divergent = false;
  choice->count = 0;
  struct search search = {.s = s, .word = {.kind = kind, .data = data}, .found = choice};
  choice->word = find_word(&search, v);
}

struct sn_operand sn_v3d_descriptor_word(struct sn_v3d_selector *s, sn_value v,
                                         enum sn_v3d_uniform_kind kind, uint32_t data) {
  struct sn_v3d_choice choice;
  sn_v3d_descriptor_choice(s, v, kind, data, &choice);
  return choice.word;
}
