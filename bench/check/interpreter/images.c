// Texel formats, and the image operations that need no sampler. Reading a texel that is not there
// gives poison, and writing one does nothing.
#include "bench/check/interpreter/images.h"

#include <math.h>

#include "bench/check/interpreter/operations.h"
#include "bench/check/interpreter/packing.h"
#include "bench/check/interpreter/stages.h"

static const struct float_mode single = {.bits = 32};
static const struct float_mode half = {.bits = 16};

// ---- Handles ----

void lane_sampled_image(const struct step *step, uint32_t lane, struct cell *out) {
  struct cell image = step_in(step, 0, lane, 0);
  struct cell sampler = step_in(step, 1, lane, 0);
  *out = cell_of(sampler.bits >> 32 << 32 | (uint32_t)image.bits, image.state | sampler.state);
}

bool view_of_descriptor(const struct workload *workload, const struct descriptor *descriptor,
                        struct view *view) {
  *view = (struct view){.is_attachment = descriptor->kind == DESCRIPTOR_INPUT_ATTACHMENT};
  if (descriptor->kind == DESCRIPTOR_UNIFORM_TEXEL_BUFFER ||
      descriptor->kind == DESCRIPTOR_STORAGE_TEXEL_BUFFER) {
    uint32_t texels = descriptor->range.size / SN_MAX(texel_format(descriptor->format).size, 1);
    view->image = (struct image){descriptor->range.memory, IMAGE_1D, false, descriptor->format,
                                 {texels, 1, 1},           1,        1,     1};
    view->base = descriptor->range.offset;
  } else if (descriptor->image < workload->num_images) {
    view->image = workload->images[descriptor->image];
  }
  view->axes = view->image.dim == IMAGE_CUBE ? 2 : view->image.dim + 1;
  return texel_format(view->image.format).size &&
         view->base + image_level_offset(&view->image, view->image.levels) <=
             workload->memories[view->image.memory].size;
}

struct view view_of(struct machine *vm, struct cell handle, uint32_t lane) {
  const struct workload *workload = vm->workload;
  machine_decide(vm, lane, handle.state, "an image");
  if (!(uint32_t)handle.bits || !(handle.bits >> 32))
    machine_undefined(vm, "has a null image");
  struct view view;
  if (!view_of_descriptor(workload, &workload->descriptors[(uint32_t)handle.bits - 1], &view))
    machine_stop(vm, RUN_FAILED, "a descriptor has no image, or one that does not fit its memory");
  view.sampler = &workload->descriptors[(handle.bits >> 32) - 1].sampler;
  return view;
}

struct image_operands image_operands_of(const struct step *step, uint32_t first) {
  struct image_operands operands = {0};
  uint32_t mask = step->num_literals ? step->literals[0] : 0;
  const struct {
    uint32_t bits;
    uint32_t *source;
    uint32_t count;
  } order[] = {
      {SN_ImageOperandsBias, &operands.bias, 1},
      {SN_ImageOperandsLod, &operands.lod, 1},
      {SN_ImageOperandsGrad, &operands.gradients, 2},
      {SN_ImageOperandsConstOffset | SN_ImageOperandsOffset, &operands.offset, 1},
      {SN_ImageOperandsConstOffsets, &operands.offsets, 1},
      {SN_ImageOperandsSample, &operands.sample, 1},
      {SN_ImageOperandsMinLod, &operands.min_lod, 1},
  };
  for (size_t i = 0; i < SN_COUNT(order); i++) {
    if (mask & order[i].bits) {
      *order[i].source = first;
      first += order[i].count;
    }
  }
  if (mask & SN_ImageOperandsOffsets)
    operands.offsets = step->num_in - 1;
  return operands;
}

bool texel_offset(const struct view *view, int64_t level, const int64_t place[3], int64_t layer,
                  size_t *offset) {
  const struct image *image = &view->image;
  if ((uint64_t)level >= image->levels || (uint64_t)layer >= image->layers)
    return false;
  size_t index = layer;
  for (uint32_t axis = 3; axis-- > 0;) {
    uint32_t extent = image_extent(image, axis, level);
    if ((uint64_t)place[axis] >= extent)
      return false;
    index = index * extent + place[axis];
  }
  *offset =
      view->base + image_level_offset(image, level) + index * texel_format(image->format).size;
  return true;
}

// ---- Formats ----

static uint32_t packed_width(struct texel_format format, uint32_t i) {
  return format.kind == TEXEL_FLOAT ? (i < 2 ? 11 : 10) : (i < 3 ? 10 : 2);
}

static uint32_t stored_component(const struct view *view, uint32_t i) {
  return view->image.format == FORMAT_BGRA8 && i != 3 ? 2 - i : i;
}

static struct cell decode(enum texel_kind kind, uint32_t width, struct cell raw) {
  if (kind == TEXEL_UINT || kind == TEXEL_SINT)
    return cell_of(kind == TEXEL_SINT ? (uint64_t)signed_bits(raw.bits, width) : raw.bits,
                   cell_taint(raw));
  if (kind != TEXEL_FLOAT) {
    struct real x = normalised_to_real(raw.bits, width, kind == TEXEL_SNORM);
    if (raw.state & CELL_APPROXIMATE)
      x.error += (raw.error + 1) / (double)low_bits(width - (kind == TEXEL_SNORM));
    return cell_tainted(real_to_cell(single, x), raw.state & CELL_INHERITED);
  }
  if (width == 32)
    return raw;
  if (width < 16) // a half without its sign and its last digits
    raw.bits <<= 15 - width;
  return real_to_cell(single, real_from_cell(half, raw));
}

static struct cell load_part(struct machine *vm, const struct view *view, uint32_t lane,
                             size_t offset, uint32_t size) {
  if (!view->plain)
    return bytes_load(vm, lane, &vm->memories->of_workload[view->image.memory], offset, size);
  struct cell cell = {0};
  memcpy(&cell.bits, view->plain + offset, size);
  return cell;
}

static void store_part(struct machine *vm, const struct view *view, uint32_t lane, size_t offset,
                       uint32_t size, struct cell cell, enum mark kind) {
  if (view->plain)
    memcpy(view->plain + offset, &cell.bits, size);
  else
    bytes_store(vm, lane, &vm->memories->of_workload[view->image.memory], offset, size, cell, kind);
}

void texel_read(struct machine *vm, const struct view *view, uint32_t lane, size_t offset,
                struct cell texel[4]) {
  struct texel_format format = texel_format(view->image.format);
  fill_cells(texel, 3, cell_of(0, 0));
  texel[3] = cell_of(format.kind >= TEXEL_SINT ? 1 : real_encode(1, 32), 0);
  struct cell word = format.bits ? cell_of(0, 0) : load_part(vm, view, lane, offset, 4);
  for (uint32_t i = 0; i < format.components; i++) {
    uint32_t width = format.bits ? format.bits : packed_width(format, i);
    struct cell raw = format.bits ? load_part(vm, view, lane, offset + i * width / 8, width / 8)
                                  : cell_of(word.bits & low_bits(width), cell_taint(word));
    word.bits >>= width & 63;
    texel[stored_component(view, i)] = decode(format.kind, width, raw);
  }
}

struct cell texel_component(const struct step *step, struct cell component) {
  if (!sn_shape_is_float(step->type->scalar))
    component.bits &= low_bits(step->op.width);
  else if (step->op.width != 32)
    component =
        real_to_cell(step->op.to, real_rounded(step->op.to, real_from_cell(single, component)));
  return component;
}

// An integer that the format cannot hold leaves the texel undefined.
static struct cell encode_integer(enum texel_kind kind, uint32_t width, struct cell cell,
                                  uint32_t source_width) {
  uint64_t number = kind == TEXEL_SINT ? (uint64_t)signed_bits(cell.bits, source_width) : cell.bits;
  uint64_t bits = number & low_bits(width);
  bool fits = number == (kind == TEXEL_SINT ? (uint64_t)signed_bits(bits, width) : bits);
  return cell_of(bits, cell_taint(cell) | (fits ? 0 : CELL_UNDEFINED));
}

// The error of a normalised component counts steps.
static struct cell encode_float(enum texel_kind kind, uint32_t width, struct real x) {
  if (kind != TEXEL_FLOAT) {
    struct real steps = real_to_steps(x, width, kind == TEXEL_SNORM);
    bool whole = steps.error == 0 && steps.value == rint(steps.value);
    return (struct cell){.bits = (int64_t)rint(steps.value) & low_bits(width),
                         .error = (float)fmin(steps.error, 65536),
                         .state = (steps.state & CELL_INHERITED) | (whole ? 0 : CELL_APPROXIMATE)};
  }
  if (width == 32)
    return real_to_cell(single, x);
  if (width == 16)
    return real_to_cell(half, real_rounded(half, x));
  struct cell cell = real_to_cell(half, real_rounded(half, real_max(single, x, real_exactly(0))));
  bool inexact = cell.error > 0 || cell.bits & low_bits(15 - width);
  return cell_of((cell.bits & 0x7fff) >> (15 - width),
                 (cell.state & CELL_INHERITED) | (inexact ? CELL_DOUBTFUL : 0));
}

static enum mark texel_mark(struct texel_format format) {
  if (format.kind == TEXEL_FLOAT)
    return format.bits == 16 ? MARK_FLOAT16 : MARK_FLOAT32;
  if (format.kind == TEXEL_UNORM || format.kind == TEXEL_SNORM)
    return format.bits == 8 ? MARK_NORM8 : MARK_NORM16;
  return MARK_INTEGER;
}

void texel_write(struct machine *vm, const struct view *view, uint32_t lane, size_t offset,
                 const struct cell texel[4], sn_shape scalar) {
  struct texel_format format = texel_format(view->image.format);
  struct float_mode mode = view->plain ? single : machine_float_mode(vm, scalar);
  struct cell word = cell_of(0, 0);
  for (uint32_t i = 0, shift = 0; i < format.components; i++) {
    uint32_t width = format.bits ? format.bits : packed_width(format, i);
    struct cell cell = texel[stored_component(view, i)];
    if (sn_shape_is_float(scalar))
      cell = encode_float(format.kind, width, real_from_cell(mode, cell));
    else
      cell = encode_integer(format.kind, width, cell, scalar_width(scalar));
    if (format.bits) {
      store_part(vm, view, lane, offset + i * width / 8, width / 8, cell, texel_mark(format));
    } else {
      word = cell_of(word.bits | cell.bits << shift, word.state | cell_taint(cell));
      shift += width;
    }
  }
  if (!format.bits)
    store_part(vm, view, lane, offset, 4, word, MARK_INTEGER);
}

// ---- Operations ----

static int64_t integer_source(const struct step *step, uint32_t source, uint32_t lane, uint32_t i,
                              uint32_t *state) {
  if (!source || i >= step->in[source].count)
    return 0;
  *state |= cell_taint(step_in(step, source, lane, i));
  return step_signed(step, source, lane, i);
}

// Finds the texel that source 1 and the operands name. `state` gathers the doubt about which it is.
static bool locate(const struct machine *vm, const struct step *step, const struct view *view,
                   struct image_operands operands, uint32_t lane, size_t *offset, uint32_t *state) {
  uint32_t pixel[3] = {0};
  if (view->is_attachment)
    stage_pixel(vm, lane, pixel);
  int64_t place[3] = {0};
  for (uint32_t axis = 0; axis < view->axes; axis++) {
    place[axis] = (int32_t)integer_source(step, 1, lane, axis, state) + (int64_t)pixel[axis];
    place[axis] += (int32_t)integer_source(step, operands.offset, lane, axis, state);
  }
  bool layered = view->image.arrayed || view->image.dim == IMAGE_CUBE;
  int64_t layer = layered ? integer_source(step, 1, lane, view->axes, state) : 0;
  int64_t level = integer_source(step, operands.lod, lane, 0, state);
  uint64_t sample = integer_source(step, operands.sample, lane, 0, state);
  return sample < view->image.samples && texel_offset(view, level, place, layer, offset);
}

void run_image_read(struct machine *vm, struct step *step) {
  struct image_operands operands = image_operands_of(step, 2);
  for_active_lanes (vm, lane) {
    struct view view = view_of(vm, step_in(step, 0, lane, 0), lane);
    struct cell texel[4];
    size_t offset;
    uint32_t state = 0;
    if (locate(vm, step, &view, operands, lane, &offset, &state))
      texel_read(vm, &view, lane, offset, texel);
    else
      fill_cells(texel, 4, cell_of(0, state & CELL_DOUBTFUL ? 0 : CELL_UNDEFINED));
    for (uint32_t i = 0; i < step->count; i++)
      step_out(step, lane)[i] = cell_tainted(texel_component(step, texel[i]), state);
  }
}

// The workload keeps one value for all of a texel's samples, so a write to one cannot be told.
static struct view writable_view(struct machine *vm, struct cell handle, uint32_t lane) {
  struct view view = view_of(vm, handle, lane);
  if (view.image.samples > 1)
    machine_stop(vm, RUN_UNSUPPORTED, "writing a multisampled image");
  return view;
}

void run_image_write(struct machine *vm, struct step *step) {
  struct image_operands operands = image_operands_of(step, 3);
  for_active_lanes (vm, lane) {
    struct view view = writable_view(vm, step_in(step, 0, lane, 0), lane);
    size_t offset;
    uint32_t state = 0;
    bool found = locate(vm, step, &view, operands, lane, &offset, &state);
    machine_decide(vm, lane, state, "an address");
    struct cell texel[4];
    for (uint32_t i = 0; i < 4; i++)
      texel[i] = i < step->in[2].count ? step_in(step, 2, lane, i) : UNDEFINED_CELL;
    if (found)
      texel_write(vm, &view, lane, offset, texel, step->in[2].type->scalar);
  }
}

void run_texel_pointer(struct machine *vm, struct step *step) {
  struct route route = route_through(vm, sn_src_value(vm->m, step->instr, 0));
  for_active_lanes (vm, lane) {
    struct cell handle;
    memory_load(vm, &route, lane, step_in(step, 0, lane, 0), &handle);
    struct view view = writable_view(vm, handle, lane);
    size_t offset = 0;
    uint32_t state = 0;
    bool found = locate(vm, step, &view, (struct image_operands){0}, lane, &offset, &state);
    step->out[lane] = cell_of(memory_address(view.image.memory, offset),
                              state | (found ? 0 : CELL_OUT_OF_BOUNDS));
  }
}

static struct cell query(const struct step *step, const struct view *view, uint32_t lane,
                         uint32_t i) {
  const struct image *image = &view->image;
  if (step->op.op == SN_OP_IMAGE_QUERY_LEVELS || step->op.op == SN_OP_IMAGE_QUERY_SAMPLES)
    return cell_of(step->op.op == SN_OP_IMAGE_QUERY_LEVELS ? image->levels : image->samples, 0);
  uint32_t state = 0;
  uint64_t level = integer_source(step, step->num_in - 1, lane, 0, &state);
  if (level >= image->levels)
    return UNDEFINED_CELL;
  uint32_t layers = image->layers / (image->dim == IMAGE_CUBE ? 6 : 1);
  return cell_of(i < view->axes ? image_extent(image, i, level) : layers, state);
}

void run_image_query(struct machine *vm, struct step *step) {
  for_active_lanes (vm, lane) {
    struct view view = view_of(vm, step_in(step, 0, lane, 0), lane);
    for (uint32_t i = 0; i < step->count; i++)
      step_out(step, lane)[i] = query(step, &view, lane, i);
  }
}
