// A request to the texture unit, which sampling (select_texture.c) and the accesses to single
// texels (select_image.c) both build. docs/v3d/textures.md describes its words and ports.
#ifndef SN_V3D_SELECT_TEXTURE_H
#define SN_V3D_SELECT_TEXTURE_H

#include "compiler/machine/select/images.h"
#include "compiler/v3d/fold.h"
#include "compiler/v3d/lookups.h"
#include "compiler/v3d/select.h"

// The second configuration word, beside a sampler's address.
enum { SN_V3D_FULL_RESULTS = 1 << 0, SN_V3D_MASKS_PIXELS = 1 << 2 };

// The third.
enum {
  SN_V3D_NO_AUTOMATIC_LEVEL = 1 << 1,
  SN_V3D_COMPONENT_SHIFT = 5,
  SN_V3D_GATHERS = 1 << 7,
  SN_V3D_OFFSETS_SHIFT = 8, // four bits for each axis
  SN_V3D_OPERATION_SHIFT = 20,
  SN_V3D_PLAIN_ACCESS = SN_V3D_PLAIN << SN_V3D_OPERATION_SHIFT,
  SN_V3D_ASKS_LEVEL = 1 << 24,
};

struct sn_v3d_request {
  sn_value image; // for sn_v3d_descriptor_word
  bool has_sampler;
  uint32_t format_word; // the second, without the sampler
  uint32_t mode_word;   // the third
  uint32_t reads;       // kinds of memory
  uint32_t writes;      // if any, only active lanes take part
  uint32_t start_port;  // takes `start`, the first coordinate, after the other writes
  struct sn_operand start;
  uint32_t count;
  struct {
    uint32_t port;
    struct sn_operand value;
  } others[6];
};

static inline void sn_v3d_request_write(struct sn_v3d_request *r, uint32_t port,
                                        struct sn_operand value) {
  r->others[r->count].port = port;
  r->others[r->count++].value = value;
}

// The unit takes 0 for a level or a bias that it is not given.
static inline void sn_v3d_request_level(struct sn_v3d_request *r, struct sn_operand level) {
  if (!sn_v3d_is_immediate(level, 0))
    sn_v3d_request_write(r, SN_V3D_TMUB, level);
}

static inline void sn_v3d_request_position(struct sn_v3d_request *r, const struct sn_operand *at,
                                           uint32_t axes) {
  r->start = at[0];
  for (uint32_t i = 1; i < axes; i++)
    sn_v3d_request_write(r, SN_V3D_TMUS + i, at[i]);
}

static inline struct sn_image_type sn_v3d_image_of(struct sn_v3d_selector *s, sn_value v) {
  return sn_image_type_of(s->m, v, "V3D 4.2");
}

// ---- select_lookup.c ----

// A component of an operand of an image operation, which must have it.
struct sn_operand sn_v3d_image_operand(struct sn_v3d_selector *s, sn_ref ref, uint32_t component);
struct sn_operand sn_v3d_float_operand(float number);
// The components of v's result that are read.
uint32_t sn_v3d_used_channels(struct sn_v3d_selector *s, sn_value v);
// Whether to ask for these channels as halves, given that halves would be precise enough.
bool sn_v3d_halves_save_words(uint32_t channels);
// Appends the lookup, and gives the channels in the mask, each as 32 bits.
void sn_v3d_look_up(struct sn_v3d_selector *s, const struct sn_v3d_request *r, uint32_t mask,
                    struct sn_operand channels[4]);
// The same for the components of v that are read, which it defines.
void sn_v3d_look_up_value(struct sn_v3d_selector *s, const struct sn_v3d_request *r, sn_value v);

// ---- select_image.c ----

void sn_v3d_select_fetch(struct sn_v3d_selector *s, sn_value v); // of any image, or an attachment
void sn_v3d_select_image_write(struct sn_v3d_selector *s, sn_value v);
void sn_v3d_select_image_atomic(struct sn_v3d_selector *s, sn_value v);

#endif
