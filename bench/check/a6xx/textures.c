// What texture and image instructions ask for. The interpreter's texture unit gives the values.
//
// The hardware has no 1D images, so there are two coordinates, or three with .3d. They lead the
// first source, and the second is only there if it has something to hold:
//
//   first:  | coordinates | reference (.s) | layer (.a) | sample (isamm) |
//           from word 4 on, for samgq: | gradient along x | gradient along y |
//   second: | offsets (.o) | level or bias |
#include <math.h>

#include "bench/check/a6xx/draw.h"
#include "bench/check/interpreter/texture_unit.h"
#include "compiler/base/float16.h"

enum {
  FORMAT_R32UI = 33,
  FIRST_GRADIENT = 4,
  MAX_SOURCE_WORDS = 12,
  LOD_STEPS = 256, // a computed level of detail is a fixed-point number, which getlod gives
};

// ---- Descriptors ----

static bool open_texture(const struct draw *draw, struct wave_descriptor place,
                         struct texture *texture, struct error *error) {
  const struct slot *slot = draw_slot(draw, place, error);
  if (!slot)
    return false;
  if (slot->kind != DESCRIPTOR_SAMPLER && slot->kind != DESCRIPTOR_UNIFORM_BUFFER) {
    struct descriptor descriptor = *slot->descriptor;
    if (slot->kind == DESCRIPTOR_STORAGE_BUFFER) { // its descriptor is a texel buffer's, of words
      descriptor.kind = DESCRIPTOR_STORAGE_TEXEL_BUFFER;
      descriptor.format = FORMAT_R32UI;
    }
    if (texture_open(draw->workload, draw->outcome, &descriptor, texture))
      return true;
  }
  return FAIL_WITH(error, "slot %u of hardware set %u holds no image", place.slot, place.base);
}

static const struct sampler *find_sampler(const struct draw *draw, struct wave_descriptor place,
                                          struct error *error) {
  const struct slot *slot = draw_slot(draw, place, error);
  if (slot && slot->kind == DESCRIPTOR_SAMPLER)
    return &slot->descriptor->sampler;
  if (slot)
    error_format(error, "slot %u of hardware set %u holds no sampler", place.slot, place.base);
  return NULL;
}

// ---- Sources ----

struct vector {
  const uint32_t *words[MAX_SOURCE_WORDS]; // by lane
  bool is_half;
};

static struct vector read_vector(struct wave *wave, uint32_t reg, uint32_t count) {
  struct vector vector = {.is_half = reg & SN_A6XX_HALF_REGISTER};
  for (uint32_t i = 0; i < count; i++)
    vector.words[i] = wave_source(wave, reg + i);
  return vector;
}

static double float_at(const struct vector *vector, uint32_t i, uint32_t lane) {
  uint32_t bits = vector->words[i][lane];
  return vector->is_half ? sn_half_to_double((uint16_t)bits) : float_of(bits);
}

static int32_t integer_at(const struct vector *vector, uint32_t i, uint32_t lane) {
  uint32_t bits = vector->words[i][lane];
  return vector->is_half ? (int16_t)bits : (int32_t)bits;
}

// An instruction's sources, and where each part lies in them.
struct operands {
  const struct wave_texture *request;
  struct texture texture;
  struct vector first, second;
  uint32_t axes, layer, gradients, num_offsets;
};

static bool has_gradients(enum wave_texture_op op) {
  return op == WAVE_SAMGQ || (op >= WAVE_SAMGP0 && op <= WAVE_SAMGP3);
}

static void read_operands(struct wave *wave, struct operands *in) {
  const struct wave_texture *request = in->request;
  enum wave_texture_op op = request->op;
  in->axes = request->is_3d ? 3 : 2;
  in->layer = in->axes + request->is_shadow;
  uint32_t count = in->layer + request->is_array + (op == WAVE_ISAMM);
  in->first = read_vector(wave, request->src1, count);
  in->gradients = count > FIRST_GRADIENT ? count : FIRST_GRADIENT;
  for (uint32_t i = in->gradients; has_gradients(op) && i < in->gradients + 2 * in->axes; i++)
    in->first.words[i] = wave_source(wave, request->src1 + i);
  if (request->has_offset)
    in->num_offsets = in->texture.image.dim == IMAGE_3D ? 3 : 2;
  bool has_level = op == WAVE_ISAML || op == WAVE_SAMB || op == WAVE_SAML;
  in->second = read_vector(wave, request->src2, in->num_offsets + has_level);
}

// ---- Texture instructions ----

static void fetch(const struct operands *in, uint32_t lane, uint32_t texel[4]) {
  struct texel_place place = {0};
  for (uint32_t axis = 0; axis < in->axes; axis++)
    place.at[axis] = integer_at(&in->first, axis, lane);
  for (uint32_t axis = 0; axis < in->num_offsets; axis++)
    place.at[axis] += integer_at(&in->second, axis, lane);
  if (in->request->is_array)
    place.layer = integer_at(&in->first, in->layer, lane);
  if (in->request->op == WAVE_ISAML)
    place.level = integer_at(&in->second, in->num_offsets, lane);
  if (in->request->op == WAVE_ISAMM &&
      (uint32_t)integer_at(&in->first, in->layer + in->request->is_array, lane) >=
          in->texture.image.samples)
    place.level = -1;
  texture_load(&in->texture, &place, texel);
}

static double level_of_detail(const struct operands *in, uint32_t lane) {
  enum wave_texture_op op = in->request->op;
  if (op == WAVE_SAML)
    return float_at(&in->second, in->num_offsets, lane);
  double quad[4][3] = {0};
  for (uint32_t corner = 0; corner < 4; corner++)
    for (uint32_t axis = 0; axis < in->axes; axis++)
      quad[corner][axis] = float_at(&in->first, axis, (lane & ~3U) + corner);
  struct gradients gradients = quad_gradients(quad, lane % 4);
  for (uint32_t i = 0; has_gradients(op) && i < 2 * in->axes; i++)
    gradients.along[i / in->axes][i % in->axes] = float_at(&in->first, in->gradients + i, lane);
  double bias = op == WAVE_SAMB ? float_at(&in->second, in->num_offsets, lane) : 0;
  double lod = texture_lod(&in->texture, quad[lane % 4], &gradients);
  return rint(lod * LOD_STEPS) / LOD_STEPS + bias;
}

static uint32_t fixed_point(double lod) {
  return (uint32_t)(int32_t)rint(fmin(fmax(lod, -LOD_STEPS), LOD_STEPS) * LOD_STEPS);
}

static void sample(const struct operands *in, const struct sampler *sampler, uint32_t lane,
                   uint32_t texel[4]) {
  const struct wave_texture *request = in->request;
  struct lookup lookup = {.compares = request->is_shadow,
                          .gathers = request->op >= WAVE_GATHER4R && request->op <= WAVE_GATHER4A};
  if (lookup.gathers)
    lookup.component = request->op - WAVE_GATHER4R;
  else
    lookup.lod = level_of_detail(in, lane);
  if (request->op == WAVE_GETLOD) {
    texel[0] = fixed_point(texture_level(&in->texture, sampler, lookup.lod));
    texel[1] = fixed_point(lookup.lod);
    return;
  }
  for (uint32_t axis = 0; axis < in->axes; axis++)
    lookup.coordinates[axis] = float_at(&in->first, axis, lane);
  for (uint32_t axis = 0; axis < in->num_offsets; axis++)
    lookup.offsets[axis] = integer_at(&in->second, axis, lane);
  if (request->is_shadow)
    lookup.reference = float_at(&in->first, in->axes, lane);
  if (request->is_array)
    lookup.layer = float_at(&in->first, in->layer, lane);
  texture_sample(&in->texture, sampler, &lookup, texel);
}

// An array's length is in the descriptor as a depth: z has it minified, and w as it is.
static void measure(const struct image *image, uint32_t level, uint32_t sizes[4]) {
  struct image box = *image;
  if (image->dim != IMAGE_3D)
    box.size[2] = image->layers / (image->dim == IMAGE_CUBE ? 6 : 1);
  for (uint32_t axis = 0; axis < 3; axis++)
    sizes[axis] = image_extent(&box, axis, level % 32);
  sizes[3] = box.size[2];
}

static bool check_sampling(const struct draw *draw, const struct operands *in,
                           struct error *error) {
  const struct wave_texture *request = in->request;
  enum image_dim dim = in->texture.image.dim;
  if (request->is_3d != (dim == IMAGE_3D || dim == IMAGE_CUBE))
    return FAIL_WITH(error, "the flag .3d does not suit the image");
  bool implicit = request->op == WAVE_SAM || request->op == WAVE_SAMB || request->op == WAVE_GETLOD;
  if (implicit && draw->workload->stage == STAGE_FRAGMENT &&
      !(draw->program->flags & SN_A6XX_NEEDS_HELPERS))
    return FAIL_WITH(error, "it takes derivatives in a program that does not ask for helpers");
  return true;
}

bool draw_texture(void *user, struct wave *wave, struct wave_texture *request,
                  struct error *error) {
  const struct draw *draw = user;
  enum wave_texture_op op = request->op;
  if (request->is_projected || op == WAVE_GETPOS || op == WAVE_RGETINFO)
    return FAIL_WITH(error, "what this instruction does on an Adreno 630 is not known");
  bool fetches = op <= WAVE_ISAMM;
  bool queries = (op >= WAVE_GETSIZE && op <= WAVE_GETINFO) || op == WAVE_RGETPOS;
  struct operands in = {.request = request};
  const struct sampler *sampler = NULL;
  if (op != WAVE_RGETPOS && !open_texture(draw, request->texture, &in.texture, error))
    return false;
  if (!fetches && !queries) {
    sampler = find_sampler(draw, request->sampler, error);
    if (!sampler || !check_sampling(draw, &in, error))
      return false;
  }
  if (queries)
    in.first = read_vector(wave, request->src1, op == WAVE_GETSIZE || op == WAVE_RGETPOS);
  else
    read_operands(wave, &in);
  FOR_EACH_LANE (lane, request->lanes) {
    uint32_t texel[4] = {GARBAGE, GARBAGE, GARBAGE, GARBAGE};
    if (fetches) {
      fetch(&in, lane, texel);
    } else if (sampler) {
      sample(&in, sampler, lane, texel);
    } else if (op == WAVE_GETINFO) {
      texel[2] = in.texture.image.levels;
      texel[3] = in.texture.image.samples;
    } else if (op == WAVE_RGETPOS) { // the only sample lies at the centre
      texel[0] = texel[1] = 0;
    } else {
      measure(&in.texture.image, op == WAVE_GETSIZE ? integer_at(&in.first, 0, lane) : 0, texel);
    }
    for (uint32_t i = 0; i < 4; i++)
      request->result[i][lane] = texel[i];
  }
  return true;
}

bool draw_prefetch(const struct draw *draw, const struct sn_a6xx_prefetch *prefetch,
                   double coordinates[4][3], uint32_t texels[4][4], bool *integers,
                   struct error *error) {
  struct texture texture;
  const struct sampler *sampler = find_sampler(
      draw, (struct wave_descriptor){prefetch->sampler_base, prefetch->sampler_slot}, error);
  if (!sampler ||
      !open_texture(draw, (struct wave_descriptor){prefetch->texture_base, prefetch->texture_slot},
                    &texture, error))
    return false;
  if (texture.image.dim != IMAGE_2D || texture.image.arrayed)
    return FAIL_WITH(error, "a prefetch needs a plain 2D image");
  for (uint32_t corner = 0; corner < 4; corner++) {
    struct gradients gradients = quad_gradients(coordinates, corner);
    struct lookup lookup = {.coordinates = {coordinates[corner][0], coordinates[corner][1]},
                            .lod = texture_lod(&texture, coordinates[corner], &gradients)};
    texture_sample(&texture, sampler, &lookup, texels[corner]);
  }
  *integers = texture_holds_integers(&texture);
  return true;
}

// ---- Storage images ----

static void update(const struct texture *texture, const struct texel_place *place,
                   struct wave_image *request) {
  uint8_t *texel = texture_locate(texture, place);
  uint32_t old = 0;
  if (texel) {
    memcpy(&old, texel, sizeof old);
    uint32_t value =
        wave_atomic_result(request->atomic, request->type, old, request->data[0], request->data[1]);
    memcpy(texel, &value, sizeof value);
  }
  request->data[0] = old;
}

// Here an image has just the coordinates that it needs, and a cube is an array of faces.
bool draw_image(void *user, struct wave_image *request, struct error *error) {
  struct draw *draw = user;
  struct texture texture;
  if (!open_texture(draw, request->descriptor, &texture, error))
    return false;
  const struct image *image = &texture.image;
  uint32_t axes = image->dim == IMAGE_CUBE ? 2 : image->dim + 1;
  if (request->op == WAVE_IMAGE_SIZE) {
    for (uint32_t i = 0; i < 3; i++)
      request->data[i] = i < axes ? image->size[i] : image->layers;
    return true;
  }
  bool layered = image->arrayed || image->dim == IMAGE_CUBE;
  if (request->num_coordinates != axes + layered)
    return FAIL_WITH(error, "the image takes %u coordinates, not %u", axes + layered,
                     request->num_coordinates);
  struct texel_place place = {.layer = layered ? request->coordinates[axes] : 0};
  for (uint32_t axis = 0; axis < axes; axis++)
    place.at[axis] = request->coordinates[axis];
  draw->wrote_memory |= request->op != WAVE_IMAGE_LOAD;
  if (request->op == WAVE_IMAGE_LOAD) {
    texture_load(&texture, &place, request->data);
  } else if (request->op == WAVE_IMAGE_STORE) {
    for (uint32_t i = request->num_components; i < 4; i++)
      request->data[i] = GARBAGE;
    texture_store(&texture, &place, request->data);
  } else if (texel_format(image->format).size == sizeof(uint32_t)) {
    update(&texture, &place, request);
  } else {
    return FAIL_WITH(error, "an atomic needs texels of 32 bits");
  }
  return true;
}
