// What a lookup asks for, by its three configuration words and its parameters. The interpreter's
// texture unit gives the values.
//
//   word 0: | texture state: 28 | the words to return: 4 |
//   word 1: | sampler state: 29 | per-pixel mask | unnormalised | 32-bit results |
//   word 2: | 0: 7 | LOD query | op: 4 | offsets r, t, s: 4 each | gather | its component: 2 |
//           | coefficients | sample: 2 | no automatic LOD | 8-bit offsets |
#include <math.h>

#include "bench/check/interpreter/texture_unit.h"
#include "bench/check/v3d/job.h"
#include "compiler/base/float16.h"

enum {
  RETURN_MASK = 0xf,
  SAMPLER_FLAGS = 7,
  RETURNS_32_BITS = 1 << 0,
  UNNORMALISED = 1 << 1,
  NO_AUTOMATIC_LOD = 1 << 1,
  COMPONENT_SHIFT = 5,
  GATHERS = 1 << 7,
  OFFSET_SHIFT = 8,
  OP_SHIFT = 20,
  QUERIES_LOD = 1 << 24,
};

// The fields of word 2 that Mesa never sets, so that what they do is not known.
static const uint32_t UNKNOWN_FIELDS = 0xfe00001d;

struct access {
  struct qpu_lookup *in;
  struct texture texture;
  const struct sampler *sampler; // a fetch needs none
  enum qpu_tmu_op op;
  uint32_t axes; // that have a parameter
  bool is_wide;  // its results have 32 bits
  bool derives;  // its level of detail comes from its quad
};

static bool has(const struct access *access, enum qpu_parameter parameter) {
  return access->in->written >> parameter & 1;
}

static uint32_t word_at(const struct access *access, enum qpu_parameter parameter, uint32_t lane) {
  return access->in->parameters[parameter].lane[lane];
}

static double float_at(const struct access *access, enum qpu_parameter parameter, uint32_t lane) {
  return float_of(word_at(access, parameter, lane));
}

static int32_t offset_at(const struct access *access, uint32_t axis, uint32_t lane) {
  uint32_t fields =
      has(access, QPU_OFF) ? word_at(access, QPU_OFF, lane) : access->in->config[2] >> OFFSET_SHIFT;
  return (int32_t)((fields >> 4 * axis & 0xf) ^ 8) - 8;
}

// ---- Texels by their integer coordinates ----

// The four samples of a pixel are two by two texels of an image of twice the size.
static struct texel_place place_of(const struct access *access, uint32_t lane) {
  struct texel_place place = {.layer = (int32_t)word_at(access, QPU_I, lane),
                              .level = (int32_t)word_at(access, QPU_B, lane)};
  for (uint32_t axis = 0; axis < access->axes; axis++) {
    int64_t at = (int32_t)word_at(access, QPU_S + axis, lane);
    at += offset_at(access, axis, lane);
    place.at[axis] = access->texture.image.samples > 1 && at > 0 ? at / 2 : at;
  }
  return place;
}

// The words of a store are the texel's bytes as they are: the unit converts nothing.
static void modify(const struct access *access, uint32_t lane, uint32_t texel[4]) {
  struct texel_place place = place_of(access, lane);
  uint8_t *bytes = texture_locate(&access->texture, &place);
  if (!bytes)
    return;
  uint32_t data[4] = {0};
  for (uint32_t i = 0; i < access->in->num_data; i++)
    data[i] = word_of_lane(&access->in->data[i], lane);
  if (access->op != QPU_TMU_REGULAR) {
    memcpy(texel, bytes, sizeof *texel);
    data[0] = qpu_atomic_result(access->op, texel[0], data, access->in->num_data);
  }
  memcpy(bytes, data, texel_format(access->texture.image.format).size);
}

// ---- Sampling ----

static void read_coordinates(const struct access *access, uint32_t lane, double coordinates[3]) {
  for (uint32_t axis = 0; axis < 3; axis++) {
    coordinates[axis] = axis < access->axes ? float_at(access, QPU_S + axis, lane) : 0;
    if (access->in->config[1] & UNNORMALISED)
      coordinates[axis] /= access->texture.image.size[axis];
  }
}

static double level_of_detail(const struct access *access, uint32_t lane) {
  double bias = float_at(access, QPU_B, lane);
  if (!access->derives)
    return bias;
  double quad[4][3];
  for (uint32_t corner = 0; corner < 4; corner++)
    read_coordinates(access, (lane & ~3U) + corner, quad[corner]);
  struct gradients gradients = quad_gradients(quad, lane % 4);
  return texture_lod(&access->texture, quad[lane % 4], &gradients) + bias;
}

static void sample(const struct access *access, uint32_t lane, uint32_t texel[4]) {
  uint32_t config = access->in->config[2];
  struct lookup lookup = {.layer = float_at(access, QPU_I, lane),
                          .lod = level_of_detail(access, lane),
                          .reference = float_at(access, QPU_DREF, lane),
                          .compares = has(access, QPU_DREF),
                          .gathers = config & GATHERS,
                          .component = config >> COMPONENT_SHIFT & 3};
  if (config & QUERIES_LOD) {
    texel[0] = bits_of((float)texture_level(&access->texture, access->sampler, lookup.lod));
    texel[1] = bits_of((float)lookup.lod);
    return;
  }
  read_coordinates(access, lane, lookup.coordinates);
  for (uint32_t axis = 0; axis < access->axes; axis++)
    lookup.offsets[axis] = offset_at(access, axis, lane);
  uint32_t sampled[4];
  texture_sample(&access->texture, access->sampler, &lookup, sampled);
  // A gather's texels come row by row, where Vulkan has them go round.
  static const uint8_t from_vulkan[4] = {3, 2, 0, 1};
  for (uint32_t i = 0; i < 4; i++)
    texel[i] = sampled[lookup.gathers ? from_vulkan[i] : i];
}

// The lanes whose level of detail depends on a coordinate that is undefined.
static qpu_lanes lanes_without_gradients(const struct access *access) {
  qpu_lanes lanes = 0;
  for (uint32_t axis = 0; access->derives && axis < access->axes; axis++)
    QPU_EACH_LANE (lane, access->in->parameters[QPU_S + axis].undefined & QPU_ALL_LANES)
      lanes |= 1U << (lane ^ 1) | 1U << (lane ^ 2);
  return lanes;
}

// Mesa's drivers always divide a direction by its major axis, so what any other gives is not known.
static qpu_lanes lanes_off_the_cube(const struct access *access) {
  qpu_lanes lanes = 0;
  QPU_EACH_LANE (lane, access->in->kind == QPU_TMUSCM ? access->in->lanes : 0) {
    double major = 0;
    for (uint32_t axis = 0; axis < 3; axis++)
      major = fmax(major, fabs(float_at(access, QPU_S + axis, lane)));
    lanes |= (qpu_lanes)(isnormal(major) && fabs(major - 1) > 0x1p-16) << lane;
  }
  return lanes;
}

// ---- Checks ----

static bool check_change(const struct access *access, struct error *error) {
  const struct qpu_lookup *in = access->in;
  uint32_t size = texel_format(access->texture.image.format).size;
  if (in->kind != QPU_TMUSF)
    return FAIL_WITH(error, "a store or an atomic needs integer coordinates");
  if (access->op != QPU_TMU_REGULAR)
    return (size == sizeof(uint32_t) && access->is_wide) ||
           FAIL_WITH(error, "an atomic needs texels and results of 32 bits");
  if (in->config[0] & RETURN_MASK)
    return FAIL_WITH(error, "a store returns nothing");
  return in->num_data == (size + 3) / 4 ||
         FAIL_WITH(error, "it stores %u words to a texel of %u bytes", in->num_data, size);
}

static bool check_sampling(const struct job *job, const struct access *access,
                           struct error *error) {
  const struct qpu_lookup *in = access->in;
  if ((in->kind == QPU_TMUSCM) != (access->texture.image.dim == IMAGE_CUBE))
    return FAIL_WITH(error, "cubes, and only they, are sampled through tmuscm");
  if (access->texture.image.samples > 1)
    return FAIL_WITH(error, "an image with several samples can only be fetched from");
  if (access->derives && job->program->stage == MODEL_VERTEX)
    return FAIL_WITH(error, "vertices have no neighbours to give a level of detail");
  if (access->derives && in->config[2] & GATHERS)
    return FAIL_WITH(error, "a gather must turn the automatic level of detail off");
  if (has(access, QPU_DREF) && access->is_wide)
    return FAIL_WITH(error, "what a comparison with 32-bit results gives is not known");
  return true;
}

static bool check_config(const struct access *access, struct error *error) {
  const uint32_t *config = access->in->config;
  if (config[2] & UNKNOWN_FIELDS)
    return FAIL_WITH(error, "what the configuration %#x does is not known", config[2]);
  if (!access->is_wide && (config[0] & RETURN_MASK) > 3)
    return FAIL_WITH(error, "16-bit results fill only two words");
  if (access->in->kind == QPU_TMUSF &&
      (config[2] & (NO_AUTOMATIC_LOD | GATHERS | QUERIES_LOD) || has(access, QPU_DREF)))
    return FAIL_WITH(error, "a fetch is configured as if it sampled");
  return true;
}

// ---- Lookups ----

static bool open_access(const struct job *job, struct access *access, struct error *error) {
  const struct qpu_lookup *in = access->in;
  const struct descriptor *descriptor =
      job_texture_state(job, in->config[0] & ~(uint32_t)RETURN_MASK, error);
  if (!descriptor)
    return false;
  if (!texture_open(job->workload, job->outcome, descriptor, &access->texture))
    return FAIL_WITH(error, "the descriptor has no image that fits its memory");
  bool fetches = in->kind == QPU_TMUSF;
  enum image_dim dim = access->texture.image.dim;
  access->axes = dim != IMAGE_CUBE ? dim + 1 : fetches ? 2 : 3;
  access->op = in->config[2] >> OP_SHIFT & 0xf;
  access->is_wide = in->config[1] & RETURNS_32_BITS;
  access->derives = !fetches && in->kind != QPU_TMUSLOD && !(in->config[2] & NO_AUTOMATIC_LOD);
  uint32_t sampler = in->config[1] & ~(uint32_t)SAMPLER_FLAGS;
  if (sampler || !fetches) {
    access->sampler = job_sampler_state(job, sampler, error);
    if (!access->sampler)
      return false;
  }
  return check_config(access, error) && (fetches || check_sampling(job, access, error));
}

static void return_texel(const struct access *access, uint32_t lane, const uint32_t texel[4]) {
  bool integers =
      texture_holds_integers(&access->texture) && !(access->in->config[2] & QUERIES_LOD);
  for (uint32_t i = 0; i < 4; i++) {
    if (access->is_wide) {
      access->in->result[i].lane[lane] = texel[i];
      continue;
    }
    uint32_t half = integers ? (uint16_t)texel[i] : sn_half_from_double(float_of(texel[i]));
    uint32_t *word = &access->in->result[i / 2].lane[lane];
    *word = i % 2 ? *word | half << 16 : half;
  }
}

bool job_lookup(void *user, struct qpu_lookup *lookup, struct error *error) {
  struct job *job = user;
  struct access access = {.in = lookup};
  if (!lookup->lanes) // such as the arm of a choice among descriptors that no lane takes
    return true;
  if (!open_access(job, &access, error))
    return false;
  bool changes = lookup->num_data || access.op != QPU_TMU_REGULAR;
  if (changes && !check_change(&access, error))
    return false;
  job->wrote_memory |= changes;
  QPU_EACH_LANE (lane, lookup->lanes) {
    uint32_t texel[4] = {0};
    if (changes) {
      modify(&access, lane, texel);
    } else if (lookup->kind == QPU_TMUSF) {
      struct texel_place place = place_of(&access, lane);
      texture_load(&access.texture, &place, texel);
    } else {
      sample(&access, lane, texel);
    }
    return_texel(&access, lane, texel);
  }
  qpu_lanes spoiled = lanes_without_gradients(&access) | lanes_off_the_cube(&access);
  for (uint32_t i = 0; i < 4; i++)
    lookup->result[i].undefined |= spoiled;
  return true;
}
