// The typing rules for images. They leave the widths free, since lowering narrows them.
#include "compiler/analysis/typing_internal.h"

enum bases {
  FLOATS = 1 << SN_BASE_FLOAT,
  INTEGERS = 1 << SN_BASE_SINT | 1 << SN_BASE_UINT,
  NUMBERS = FLOATS | INTEGERS,
};

// What an access has between its coordinate and its optional operands, and what it returns.
enum form {
  IS_ACCESS = 1 << 0,
  SAMPLES = 1 << 1, // takes a sampled image and floats, not an image and integers
  PROJECTS = 1 << 2,
  COMPARES = 1 << 3,
  PICKS_COMPONENT = 1 << 4,
  WRITES = 1 << 5,
  IS_SPARSE = 1 << 6,
  READS = 1 << 7,
};

#define TWINS(name, form)                                                                          \
  [SN_OP_IMAGE_##name] = IS_ACCESS | (form),                                                       \
  [SN_OP_IMAGE_SPARSE_##name] = IS_ACCESS | IS_SPARSE | (form)

static const uint8_t forms[SN_OP_IMAGE_SPARSE_READ + 1] = {
    TWINS(SAMPLE_IMPLICIT_LOD, SAMPLES),
    TWINS(SAMPLE_EXPLICIT_LOD, SAMPLES),
    TWINS(SAMPLE_DREF_IMPLICIT_LOD, SAMPLES | COMPARES),
    TWINS(SAMPLE_DREF_EXPLICIT_LOD, SAMPLES | COMPARES),
    TWINS(SAMPLE_PROJ_IMPLICIT_LOD, SAMPLES | PROJECTS),
    TWINS(SAMPLE_PROJ_EXPLICIT_LOD, SAMPLES | PROJECTS),
    TWINS(SAMPLE_PROJ_DREF_IMPLICIT_LOD, SAMPLES | PROJECTS | COMPARES),
    TWINS(SAMPLE_PROJ_DREF_EXPLICIT_LOD, SAMPLES | PROJECTS | COMPARES),
    TWINS(GATHER, SAMPLES | PICKS_COMPONENT),
    TWINS(DREF_GATHER, SAMPLES | COMPARES),
    TWINS(FETCH, 0),
    TWINS(READ, READS),
    [SN_OP_IMAGE_WRITE] = IS_ACCESS | WRITES,
};

struct geometry {
  uint32_t axes;
  bool is_cube;
  bool is_arrayed;
};

static struct geometry geometry_of(const struct sn_module *m, sn_type image) {
  uint32_t dim = sn_literal(m, image, 0);
  uint32_t axes = dim == SN_Dim3D || dim == SN_DimCube ? 3 : 2;
  return (struct geometry){dim == SN_Dim1D || dim == SN_DimBuffer ? 1 : axes, dim == SN_DimCube,
                           sn_literal(m, image, 2)};
}

static struct geometry check_handle(const struct sn_typing *t, bool is_sampled) {
  sn_opcode wanted = is_sampled ? SN_OP_TYPE_SAMPLED_IMAGE : SN_OP_TYPE_IMAGE;
  sn_type type = sn_src_type(t, 0);
  sn_demand(t, sn_op(t->m, type) == wanted, "source 0 is not of a %s", sn_op_name(wanted));
  return geometry_of(t->m, is_sampled ? sn_src_value(t->m, type, 0) : type);
}

static bool holds(struct sn_numeric x, enum bases bases, uint32_t least, uint32_t most) {
  return bases >> x.base & 1 && x.lanes >= least && x.lanes <= most;
}

static void demand_src(const struct sn_typing *t, uint32_t slot, enum bases bases, uint32_t lanes) {
  sn_demand(t, slot < t->expr->num_srcs && holds(sn_numeric_src(t, slot), bases, lanes, lanes),
            "source %u has the wrong type", slot);
}

static void demand_result(const struct sn_typing *t, sn_type type, enum bases bases, uint32_t least,
                          uint32_t most) {
  sn_demand(t, holds(sn_numeric_type(t->m, type), bases, least, most),
            "its result has the wrong type");
}

static void check_coordinate(const struct sn_typing *t, enum bases bases, uint32_t lanes) {
  struct sn_numeric coordinate = sn_numeric_src(t, 1);
  sn_demand(t, bases >> coordinate.base & 1, "its coordinate is not of %s",
            bases == NUMBERS  ? "numbers"
            : bases == FLOATS ? "floats"
                              : "integers");
  sn_demand(t, holds(coordinate, bases, lanes, SN_MAX_COMPONENTS),
            "its coordinate needs %u components", lanes);
}

// Without a sampler, a cube's third axis is its face and its layer at once.
static uint32_t texel_lanes(struct geometry image) {
  return image.axes + (image.is_arrayed && !image.is_cube);
}

static void check_four_offsets(const struct sn_typing *t, uint32_t slot) {
  const struct sn_module *m = t->m;
  sn_type type = slot < t->expr->num_srcs ? sn_src_type(t, slot) : SN_NO_VALUE;
  sn_demand(t,
            sn_op(m, type) == SN_OP_TYPE_ARRAY && sn_num_elements(m, type) == 4 &&
                holds(sn_numeric_type(m, sn_element_type(m, type, 0)), INTEGERS, 2, 2),
            "source %u is not four offsets", slot);
}

static void check_optional_operands(const struct sn_typing *t, uint32_t slot, enum form form,
                                    uint32_t axes) {
  for (uint32_t mask = t->expr->literals[0]; mask; mask &= mask - 1) {
    switch (mask & -mask) {
    case SN_ImageOperandsBias:
    case SN_ImageOperandsMinLod:
      demand_src(t, slot++, FLOATS, 1);
      break;
    case SN_ImageOperandsLod:
      demand_src(t, slot++, form & SAMPLES ? FLOATS : INTEGERS, 1);
      break;
    case SN_ImageOperandsGrad:
      demand_src(t, slot++, FLOATS, axes);
      demand_src(t, slot++, FLOATS, axes);
      break;
    case SN_ImageOperandsConstOffset:
    case SN_ImageOperandsOffset:
      demand_src(t, slot++, INTEGERS, axes);
      break;
    case SN_ImageOperandsConstOffsets:
    case SN_ImageOperandsOffsets:
      check_four_offsets(t, slot++);
      break;
    case SN_ImageOperandsSample:
    case SN_ImageOperandsMakeTexelAvailable:
    case SN_ImageOperandsMakeTexelVisible:
      demand_src(t, slot++, INTEGERS, 1);
      break;
    default:
      break;
    }
  }
}

static void check_texel_result(const struct sn_typing *t, enum form form) {
  const struct sn_module *m = t->m;
  sn_type texel = t->expr->type;
  if (form & IS_SPARSE) {
    sn_demand(t, sn_op(m, texel) == SN_OP_TYPE_STRUCT && sn_num_srcs(m, texel) == 2,
              "its result is no struct of two");
    demand_result(t, sn_src_value(m, texel, 0), INTEGERS, 1, 1);
    texel = sn_src_value(m, texel, 1);
  }
  sn_opcode op = t->expr->op;
  bool gathers = op == SN_OP_IMAGE_DREF_GATHER || op == SN_OP_IMAGE_SPARSE_DREF_GATHER;
  uint32_t lanes = form & COMPARES && !gathers ? 1 : SN_MAX_COMPONENTS;
  demand_result(t, texel, NUMBERS, form & READS ? 1 : lanes, lanes);
}

static void check_access(const struct sn_typing *t, enum form form) {
  struct geometry image = check_handle(t, form & SAMPLES);
  if (form & SAMPLES)
    check_coordinate(t, FLOATS, image.axes + image.is_arrayed + !!(form & PROJECTS));
  else
    check_coordinate(t, form & (READS | WRITES) ? NUMBERS : INTEGERS, texel_lanes(image));
  uint32_t slot = 2;
  if (form & (COMPARES | PICKS_COMPONENT))
    demand_src(t, slot++, form & COMPARES ? FLOATS : INTEGERS, 1);
  if (form & WRITES) {
    sn_demand(t, holds(sn_numeric_src(t, slot++), NUMBERS, 1, SN_MAX_COMPONENTS),
              "its texel is not of numbers");
  } else {
    check_texel_result(t, form);
  }
  if (t->expr->num_literals)
    check_optional_operands(t, slot, form, image.axes);
}

static void check_size_query(const struct sn_typing *t) {
  struct geometry image = check_handle(t, false);
  uint32_t lanes = image.axes - image.is_cube + image.is_arrayed;
  demand_result(t, t->expr->type, INTEGERS, lanes, lanes);
  if (t->expr->op == SN_OP_IMAGE_QUERY_SIZE_LOD)
    demand_src(t, 1, INTEGERS, 1);
}

static void check_texel_pointer(const struct sn_typing *t) {
  const struct sn_module *m = t->m;
  sn_type image = sn_pointee(m, sn_src_type(t, 0));
  sn_demand(t, sn_op(m, image) == SN_OP_TYPE_IMAGE, "source 0 is no pointer to an image");
  check_coordinate(t, INTEGERS, texel_lanes(geometry_of(m, image)));
  demand_src(t, 2, INTEGERS, 1);
  sn_type type = t->expr->type;
  sn_demand(t, sn_is_pointer(m, type) && sn_storage_class(m, type) == SN_StorageClassImage,
            "its result is no pointer to a texel");
  if (sn_op(m, type) == SN_OP_TYPE_POINTER)
    demand_result(t, sn_pointee(m, type), NUMBERS, 1, SN_MAX_COMPONENTS);
}

// The depth hint may differ between an image and its sampled image.
static void check_same_geometry(const struct sn_typing *t, struct geometry given, sn_type image) {
  struct geometry made = geometry_of(t->m, image);
  sn_demand(t,
            made.axes == given.axes && made.is_cube == given.is_cube &&
                made.is_arrayed == given.is_arrayed,
            "its result is another kind of image");
}

bool sn_check_image(const struct sn_typing *t) {
  const struct sn_module *m = t->m;
  sn_opcode op = t->expr->op;
  sn_type type = t->expr->type;
  if (op < SN_COUNT(forms) && forms[op]) {
    check_access(t, forms[op]);
  } else if (op == SN_OP_IMAGE_QUERY_SIZE || op == SN_OP_IMAGE_QUERY_SIZE_LOD) {
    check_size_query(t);
  } else if (op == SN_OP_IMAGE_QUERY_LOD) {
    check_coordinate(t, FLOATS, check_handle(t, true).axes);
    demand_result(t, type, FLOATS, 2, 2);
  } else if (sn_op_between(op, SN_OP_IMAGE_QUERY_FORMAT, SN_OP_IMAGE_QUERY_SAMPLES)) {
    check_handle(t, false);
    demand_result(t, type, INTEGERS, 1, 1);
  } else if (op == SN_OP_IMAGE) {
    struct geometry given = check_handle(t, true);
    sn_demand(t, sn_op(m, type) == SN_OP_TYPE_IMAGE, "its result is no image");
    check_same_geometry(t, given, type);
  } else if (op == SN_OP_SAMPLED_IMAGE) {
    struct geometry given = check_handle(t, false);
    sn_demand(t, sn_op(m, sn_src_type(t, 1)) == SN_OP_TYPE_SAMPLER, "source 1 is no sampler");
    sn_demand(t, sn_op(m, type) == SN_OP_TYPE_SAMPLED_IMAGE, "its result is no sampled image");
    check_same_geometry(t, given, sn_src_value(m, type, 0));
  } else if (op == SN_OP_IMAGE_TEXEL_POINTER) {
    check_texel_pointer(t);
  } else {
    return false;
  }
  return true;
}
