#include "compiler/v3d/units.h"

// State, as sets of the dependency graph's special registers.
enum {
  FLAGS = 1 << 0,
  PRODUCT_TOP = 1 << 1,
  STREAM_PLACE = 1 << 2, // unifa
  PIPE = 1 << 3,         // the VPM, or the varyings
  // A lookup's other writes may come in any order between its last and the one before. The sample
  // flags, which lookups obey, and the tile buffer keep their order by this too.
  SEQUENCE = 1 << 4,
  DATA = 1 << 5, // to the TMU and from it
  CONFIGURATION = 1 << 6,
};

static void add_port(struct sn_timing *timing, uint32_t port) {
  if (port == SN_V3D_UNIFA) {
    timing->writes_fixed |= STREAM_PLACE;
    timing->result_delay = SN_V3D_UNIFA_SLOTS;
  } else if (!sn_v3d_is_tmu_port(port) || sn_v3d_starts_lookup(port)) {
    timing->writes_fixed |= SEQUENCE | (port == SN_V3D_TMUAU ? CONFIGURATION : 0);
  } else {
    timing->reads_fixed |= SEQUENCE;
    timing->writes_fixed |= port == SN_V3D_TMUD ? DATA : port == SN_V3D_TMUC ? CONFIGURATION : 0;
  }
}

static struct sn_timing timing_of(const struct sn_minstr *instr) {
  static const struct {
    uint8_t reads;
    uint8_t writes;
  } states[SN_V3D_OP_END] = {
      [SN_V3D_MSF] = {SEQUENCE, 0},
      [SN_V3D_SETMSF] = {0, SEQUENCE},
      [SN_V3D_FLAFIRST] = {FLAGS | SEQUENCE, 0},
      [SN_V3D_FLNAFIRST] = {FLAGS | SEQUENCE, 0},
      [SN_V3D_LDVPM] = {PIPE, 0},
      [SN_V3D_STVPM] = {0, PIPE},
      [SN_V3D_VPMWT] = {0, PIPE},
      [SN_V3D_TMUWT] = {SEQUENCE, DATA},
      [SN_V3D_BARRIERID] = {0, SEQUENCE | DATA},
      [SN_V3D_UMUL24] = {0, PRODUCT_TOP},
      [SN_V3D_MULTOP] = {0, PRODUCT_TOP},
      [SN_V3D_LDTMU] = {SEQUENCE, DATA},
      [SN_V3D_WRTMUC] = {SEQUENCE, CONFIGURATION},
      [SN_V3D_LDUNIFA] = {STREAM_PLACE, STREAM_PLACE},
      [SN_V3D_LDVARY] = {0, PIPE},
  };
  struct sn_timing timing = {.cycles = 1,
                             .reads_fixed = states[instr->op].reads,
                             .writes_fixed = states[instr->op].writes};
  timing.reads_fixed |= sn_v3d_field(instr->data, SN_V3D_WRITE_IF) ? FLAGS : 0;
  timing.writes_fixed |= sn_v3d_field(instr->data, SN_V3D_FLAGS) ? FLAGS : 0;
  if (instr->flags)
    add_port(&timing, instr->flags);
  return timing;
}

void sn_v3d_describe_units(struct sn_machine_target *target) {
  target->timing = timing_of;
  target->most_fixed = 4;
}
