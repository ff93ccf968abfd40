// The driver's part before a job: the uniform stream, and the state records that it points to.
//
// A state record is not in the address space, since only the texture unit reads one. Its address
// is that of a resource's number in one of two tables.
#include "bench/check/interpreter/texture_unit.h"
#include "bench/check/v3d/job.h"

enum {
  TEXTURE_STATES = 0x21000000,
  SAMPLER_STATES = 0x42000000,
  STATE_BYTES = 32,
  DEFAULT_SAMPLER_STATE = SAMPLER_STATES - STATE_BYTES,
};

static const uint32_t SAMPLES_AT_THE_CENTRE = 0x88888888;

// ---- Resources ----

static bool is_buffer(uint32_t kind) {
  return kind == DESCRIPTOR_UNIFORM_BUFFER || kind == DESCRIPTOR_STORAGE_BUFFER;
}

// Whether a descriptor of this type has what the uniform asks for.
static bool suits(enum sn_v3d_uniform_kind uniform, uint32_t kind) {
  if (uniform == SN_V3D_BUFFER_ADDRESS || uniform == SN_V3D_BUFFER_SIZE)
    return is_buffer(kind);
  if (uniform == SN_V3D_SAMPLER_STATE)
    return kind == DESCRIPTOR_SAMPLER || kind == DESCRIPTOR_COMBINED_IMAGE_SAMPLER;
  return !is_buffer(kind) && kind != DESCRIPTOR_SAMPLER;
}

// An element that the workload leaves unbound is no fault, as long as the shader has no use for it.
static struct resource *find_resource(struct job *job, const struct sn_v3d_uniform *uniform) {
  const struct sn_v3d_binding *binding = sn_v3d_section(job->program, SN_V3D_BINDINGS);
  if (uniform->binding >= count_rows(job->program, SN_V3D_BINDINGS)) {
    (void)JOB_FAIL(job, "a uniform names binding %u, which is not listed", uniform->binding);
    return NULL;
  }
  binding += uniform->binding;
  const struct descriptor *descriptor =
      workload_descriptor(job->workload, binding->set, binding->binding, uniform->element);
  if ((binding->count && uniform->element >= binding->count) ||
      !suits(uniform->kind, descriptor ? descriptor->kind : binding->kind)) {
    (void)JOB_FAIL(job, "descriptor %u.%u[%u] cannot give a uniform of kind %u", binding->set,
                   binding->binding, uniform->element, uniform->kind);
    return NULL;
  }
  for (struct resource *known = job->resources; known != job->resources + job->num_resources;
       known++)
    if (known->binding == uniform->binding && known->element == uniform->element)
      return known;
  WORKLOAD_ADD(job, resources) =
      (struct resource){uniform->binding, uniform->element, .descriptor = descriptor};
  return &job->resources[job->num_resources - 1];
}

static const struct descriptor *find_state(const struct job *job, uint32_t table, uint32_t address,
                                           enum sn_v3d_uniform_kind kind, struct error *error) {
  const char *what = kind == SN_V3D_SAMPLER_STATE ? "sampler" : "texture";
  size_t number = (address - table) / STATE_BYTES;
  if (address % STATE_BYTES || number >= job->num_resources) {
    error_format(error, "there is no %s state at the address %#x", what, address);
    return NULL;
  }
  const struct descriptor *descriptor = job->resources[number].descriptor;
  if (descriptor && suits(kind, descriptor->kind))
    return descriptor;
  error_format(error, "no %s is bound to element %u of the program's binding %u", what,
               job->resources[number].element, job->resources[number].binding);
  return NULL;
}

const struct descriptor *job_texture_state(const struct job *job, uint32_t address,
                                           struct error *error) {
  return find_state(job, TEXTURE_STATES, address, SN_V3D_TEXTURE_STATE, error);
}

const struct sampler *job_sampler_state(const struct job *job, uint32_t address,
                                        struct error *error) {
  static const struct sampler plain = {.max_lod = 15};
  if (address == DEFAULT_SAMPLER_STATE)
    return &plain;
  const struct descriptor *descriptor =
      find_state(job, SAMPLER_STATES, address, SN_V3D_SAMPLER_STATE, error);
  return descriptor ? &descriptor->sampler : NULL;
}

// ---- The stream ----

static uint32_t measure_image(const struct job *job, const struct sn_v3d_uniform *uniform,
                              const struct descriptor *descriptor) {
  struct texture texture;
  if (!descriptor || !texture_open(job->workload, job->outcome, descriptor, &texture))
    return GARBAGE;
  const struct image *image = &texture.image;
  if (uniform->kind != SN_V3D_IMAGE_SIZE)
    return uniform->kind == SN_V3D_IMAGE_LEVELS ? image->levels : image->samples;
  if (uniform->data < 3)
    return image->size[uniform->data];
  return image->layers / (image->dim == IMAGE_CUBE ? 6 : 1);
}

static bool descriptor_word(struct job *job, const struct sn_v3d_uniform *uniform, uint32_t *word) {
  if (uniform->kind == SN_V3D_SAMPLER_STATE && uniform->binding == SN_V3D_NO_BINDING) {
    *word = DEFAULT_SAMPLER_STATE | uniform->data;
    return true;
  }
  struct resource *resource = find_resource(job, uniform);
  if (!resource)
    return false;
  uint32_t state = STATE_BYTES * (uint32_t)(resource - job->resources);
  switch (uniform->kind) {
  case SN_V3D_BUFFER_ADDRESS:
    if (!resource->address && !job_map_buffer(job, resource))
      return false;
    *word = resource->address + uniform->data;
    break;
  case SN_V3D_BUFFER_SIZE:
    *word = resource->descriptor ? resource->descriptor->range.size : GARBAGE;
    break;
  case SN_V3D_TEXTURE_STATE:
    *word = (TEXTURE_STATES + state) | uniform->data;
    break;
  case SN_V3D_SAMPLER_STATE:
    *word = (SAMPLER_STATES + state) | uniform->data;
    break;
  default:
    *word = measure_image(job, uniform, resource->descriptor);
  }
  return true;
}

static uint32_t push_constant(const struct job *job, size_t offset) {
  size_t size;
  const uint8_t *bytes = range_bytes(job->outcome, job->workload->push_constants, &size);
  uint32_t word = GARBAGE;
  if (offset < size)
    memcpy(&word, bytes + offset, size - offset < sizeof word ? size - offset : sizeof word);
  return word;
}

// False if there is no such uniform.
static bool plain_word(const struct job *job, uint32_t kind, uint32_t data, uint32_t *word) {
  bool computes = job->program->stage == MODEL_COMPUTE;
  switch (kind) {
  case SN_V3D_CONSTANT:
    return *word = data, true;
  case SN_V3D_PUSH_CONSTANT:
    return *word = push_constant(job, data), data % 4 == 0;
  case SN_V3D_PUSH_ADDRESS:
    return *word = job->push_address + data, true;
  case SN_V3D_DATA_ADDRESS:
    return *word = job->data_address + data, true;
  case SN_V3D_SHARED_ADDRESS:
    return *word = job->shared_address + data, computes;
  case SN_V3D_SCRATCH_ADDRESS:
    return *word = job->scratch_address + data, true;
  case SN_V3D_SCRATCH_STRIDE:
    return *word = job->scratch_stride, true;
  case SN_V3D_NUM_WORKGROUPS:
    return *word = job->workload->groups[data % 3], computes && data < 3;
  case SN_V3D_BASE_WORKGROUP:
    return *word = job->workload->base_group[data % 3], computes && data < 3;
  case SN_V3D_VIEWPORT_SCALE:
    return *word = bits_of(VIEWPORT.scale[data % 3]), !computes && data < 3;
  case SN_V3D_VIEWPORT_Z_OFFSET:
    return *word = bits_of(VIEWPORT.z_offset), !computes;
  case SN_V3D_VIEW_INDEX:
    return *word = 0, true;
  case SN_V3D_SAMPLE_POSITIONS:
    return *word = SAMPLES_AT_THE_CENTRE, !computes;
  default:
    return false;
  }
}

bool job_fill_uniforms(struct job *job) {
  job->draw.num_uniforms = count_rows(job->program, SN_V3D_UNIFORMS);
  job->draw.uniforms = job->uniforms = allocate(job->draw.num_uniforms + 1, sizeof(uint32_t));
  uint32_t *word = job->uniforms;
  FOR_EACH_ROW (sn_v3d_uniform, uniform, job->program, SN_V3D_UNIFORMS) {
    if (uniform->kind >= SN_V3D_BUFFER_ADDRESS && uniform->kind <= SN_V3D_IMAGE_SAMPLES) {
      if (!descriptor_word(job, uniform, word++))
        return false;
    } else if (!plain_word(job, uniform->kind, uniform->data, word++)) {
      return JOB_FAIL(job, "this stage has no uniform of kind %u with the data %u", uniform->kind,
                      uniform->data);
    }
  }
  return true;
}
