// A thread's side of the TMU. Writes to its registers gather a request, which the write of an
// address or of the s coordinate completes. The request takes effect at once, a lane at a time, and
// its results wait in a FIFO for ldtmu. Textures and images are the lookup hook's business.
#include "bench/check/v3d/qpu_state.h"
#include "bench/support/memory.h"

// The byte that configures a general access: | per pixel | op (4) | type (3) |
enum access_type { SIGNED_8, SIGNED_16, VEC2, VEC3, VEC4, UNSIGNED_8, UNSIGNED_16, WORD };

enum { PER_PIXEL_MASK = 1 << 2, OP_SHIFT = 20 }; // in a lookup's second and third words

uint32_t qpu_atomic_result(enum qpu_tmu_op op, uint32_t old, const uint32_t *data,
                           uint32_t num_data) {
  switch (op) {
  case QPU_TMU_ADD:
    return old + data[0];
  case QPU_TMU_SUB:
    return old - data[0];
  case QPU_TMU_CMPXCHG:
    return old == data[0] ? data[1] : old;
  case QPU_TMU_UMIN:
  case QPU_TMU_UMAX:
    return (data[0] < old) == (op == QPU_TMU_UMIN) ? data[0] : old;
  case QPU_TMU_SMIN:
  case QPU_TMU_SMAX:
    return ((int32_t)data[0] < (int32_t)old) == (op == QPU_TMU_SMIN) ? data[0] : old;
  case QPU_TMU_AND_OR_INC:
    return num_data ? old & data[0] : old + 1;
  case QPU_TMU_OR_OR_DEC:
    return num_data ? old | data[0] : old - 1;
  case QPU_TMU_XOR_OR_NOT:
    return num_data ? old ^ data[0] : ~old;
  default:
    return data[0];
  }
}

// Without data, the first operations act on the cache, which is not modelled.
static bool check_atomic(struct qpu *qpu, uint32_t op, uint32_t num_data) {
  if (op > QPU_TMU_XOR_OR_NOT)
    return FAULT(qpu, "TMU operation %u is unknown", op);
  if (num_data == (op == QPU_TMU_CMPXCHG ? 2 : 1) || (!num_data && op >= QPU_TMU_AND_OR_INC))
    return true;
  return FAULT(qpu, "TMU operation %u has %u words of data", op, num_data);
}

// ---- The FIFOs ----

static uint32_t fifo_share(const struct qpu *qpu) {
  return TMU_FIFO_WORDS / qpu->code->threads;
}

static void start_request(struct tmu *tmu) {
  tmu->num_writes = tmu->request.num_configs = tmu->request.num_data = tmu->request.written = 0;
}

void qpu_tmu_reset(struct tmu *tmu) {
  start_request(tmu);
  tmu->num_results = 0;
  tmu->is_storing = false;
}

static bool push_result(struct qpu *qpu, const struct qpu_vector *result) {
  struct tmu *tmu = &qpu->tmu;
  if (tmu->num_results == fifo_share(qpu))
    return FAULT(qpu, "the TMU's output FIFO overflows: each of %u threads has %u words",
                 qpu->code->threads, fifo_share(qpu));
  tmu->results[(tmu->first_result + tmu->num_results++) % TMU_FIFO_WORDS] = *result;
  return true;
}

bool qpu_tmu_load(struct qpu *qpu, struct qpu_vector *value) {
  struct tmu *tmu = &qpu->tmu;
  if (!tmu->num_results)
    return FAULT(qpu, "ldtmu has no result to wait for");
  *value = tmu->results[tmu->first_result++ % TMU_FIFO_WORDS];
  tmu->num_results--;
  return true;
}

bool qpu_tmu_check_whole(struct qpu *qpu, const char *event) {
  return !(qpu->tmu.num_writes || qpu->tmu.request.num_configs) ||
         FAULT(qpu, "a TMU request is half written at %s", event);
}

bool qpu_tmu_check_idle(struct qpu *qpu, const char *event) {
  if (qpu->tmu.num_results)
    return FAULT(qpu, "a TMU result is outstanding at %s", event);
  if (qpu->tmu.is_storing)
    return FAULT(qpu, "no tmuwt lies between a store and %s", event);
  return qpu_tmu_check_whole(qpu, event);
}

// ---- General accesses ----

struct access {
  enum qpu_tmu_op op;
  bool writes, is_signed;
  uint32_t size, count; // of the elements in memory
  uint32_t num_results;
  struct qpu_vector results[4];
};

static bool describe(struct qpu *qpu, uint32_t config, struct access *access) {
  static const uint8_t sizes[] = {1, 2, 4, 4, 4, 1, 2, 4};
  const struct qpu_lookup *request = &qpu->tmu.request;
  enum access_type type = field(config, 0, 2);
  if (request->written || request->num_configs)
    return FAULT(qpu, "a general TMU access has a texture's parameters");
  if (config >> 8 != 0xffffff)
    return FAULT(qpu, "the TMU configuration 0x%08x has more than one byte", config);
  access->op = field(config, 3, 6);
  access->writes = request->num_data || access->op != QPU_TMU_REGULAR;
  access->is_signed = type <= SIGNED_16;
  access->size = sizes[type];
  access->count = type >= VEC2 && type <= VEC4 ? type : 1;
  access->num_results = request->num_data ? 0 : access->count;
  if (access->op == QPU_TMU_REGULAR)
    return !request->num_data || request->num_data == access->count ||
           FAULT(qpu, "a store of %u elements has %u of data", access->count, request->num_data);
  if (type != (access->op == QPU_TMU_CMPXCHG ? VEC2 : WORD))
    return FAULT(qpu, "TMU operation %u has type %u", access->op, type);
  access->count = access->num_results = 1;
  return check_atomic(qpu, access->op, request->num_data);
}

// A vector would wrap around within its 16 bytes.
static const char *misplacement(const struct access *access, uint32_t address) {
  if (address % access->size)
    return "is misaligned";
  return address % 16 + access->size * access->count > 16 ? "crosses a multiple of 16" : NULL;
}

static void load_lane(struct access *access, struct qpu_bytes bytes, uint32_t lane) {
  static const uint8_t defined[4];
  for (uint32_t i = 0, at = 0; i < access->count; i++, at += access->size) {
    uint32_t value = 0;
    memcpy(&value, bytes.data + at, access->size);
    access->results[i].lane[lane] =
        access->is_signed ? (uint32_t)sign_extend(value, 8 * access->size) : value;
    if (!bytes.undefined || memcmp(bytes.undefined + at, defined, access->size) == 0)
      access->results[i].undefined &= ~(1U << lane);
  }
}

static void store_lane(const struct qpu_lookup *request, const struct access *access,
                       struct qpu_bytes bytes, uint32_t lane) {
  uint32_t data[4] = {0};
  uint32_t undefined = 0;
  for (uint32_t i = 0; i < request->num_data; i++) {
    bool is_undefined = has_lane(request->data[i].undefined, lane);
    data[i] = is_undefined ? QPU_UNDEFINED_WORD : request->data[i].lane[lane];
    undefined |= (uint32_t)is_undefined << i;
  }
  if (access->op != QPU_TMU_REGULAR)
    data[0] = qpu_atomic_result(access->op, access->results[0].lane[lane], data, request->num_data);
  for (uint32_t i = 0, at = 0; i < access->count; i++, at += access->size) {
    memcpy(bytes.data + at, &data[i], access->size);
    if (bytes.undefined)
      memset(bytes.undefined + at, flag(undefined, i), access->size);
  }
}

// A lane that is not live may load from anywhere: Mesa's loads are per quad, whatever the idle
// lanes of the quad hold.
static bool access_lane(struct qpu *qpu, struct access *access, uint32_t address, uint32_t lane) {
  const struct qpu_hooks *hooks = &qpu->launch.draw->hooks;
  const char *fault = misplacement(access, address);
  uint32_t size = access->size * access->count;
  struct qpu_bytes bytes = {0};
  if (!access->writes && !has_lane(qpu->live, lane)) {
    if (fault || !hooks->memory ||
        !hooks->memory(hooks->user, address, size, false, &bytes, qpu->error))
      return true;
  } else if (fault) {
    return FAULT(qpu, "lane %u's access of %u bytes at 0x%x %s", lane, size, address, fault);
  } else if (!CALL_HOOK(qpu, memory, address, size, access->writes, &bytes)) {
    return false;
  }
  if (access->num_results)
    load_lane(access, bytes, lane);
  if (access->writes)
    store_lane(&qpu->tmu.request, access, bytes, lane);
  return true;
}

// The lanes that a request serves. One that only reads skips those where anything is undefined.
static bool choose_lanes(struct qpu *qpu, bool is_per_pixel, bool writes, struct truth enabled,
                         qpu_lanes undefined, qpu_lanes *lanes) {
  *lanes = enabled.holds & (is_per_pixel ? qpu->live : whole_quads(qpu->live));
  if (!writes) {
    *lanes &= ~(enabled.undefined | undefined);
    return true;
  }
  if (enabled.undefined & qpu->live)
    return UNDEFINED(qpu, "the store's condition", enabled.undefined & qpu->live);
  return !(undefined & *lanes) || UNDEFINED(qpu, "the store's address", undefined & *lanes);
}

static bool access_memory(struct qpu *qpu, uint32_t config, const struct qpu_vector *addresses,
                          struct truth enabled) {
  struct access access;
  qpu_lanes lanes;
  if (!describe(qpu, config, &access) ||
      !choose_lanes(qpu, flag(config, 7), access.writes, enabled, addresses->undefined, &lanes))
    return false;
  qpu_lanes wild = addresses->undefined & enabled.holds & ~enabled.undefined & qpu->live;
  if (wild)
    return UNDEFINED(qpu, "the load's address", wild);
  for (uint32_t i = 0; i < access.num_results; i++)
    qpu_spoil(qpu, &access.results[i], QPU_ALL_LANES);
  QPU_EACH_LANE (lane, lanes)
    if (!access_lane(qpu, &access, addresses->lane[lane], lane))
      return false;
  for (uint32_t i = 0; i < access.num_results; i++)
    if (!push_result(qpu, &access.results[i]))
      return false;
  qpu->tmu.is_storing |= !access.num_results;
  return true;
}

// ---- Lookups ----

// Gives what the program did not write its default, and returns the lanes with an undefined
// parameter.
static qpu_lanes complete(struct qpu_lookup *lookup) {
  if (lookup->num_configs < 2)
    lookup->config[1] = PER_PIXEL_MASK;
  if (lookup->num_configs < 3)
    lookup->config[2] = (uint32_t)QPU_TMU_REGULAR << OP_SHIFT;
  qpu_lanes undefined = 0;
  for (uint32_t i = 0; i < QPU_PARAMETER_COUNT; i++) {
    if (!flag(lookup->written, i))
      splat(&lookup->parameters[i], 0);
    undefined |= lookup->parameters[i].undefined;
  }
  for (uint32_t i = 0; i < lookup->num_data; i++)
    lookup->data[i] = exported(&lookup->data[i]);
  memset(lookup->result, 0, sizeof lookup->result);
  return undefined;
}

static bool look_up(struct qpu *qpu, enum qpu_lookup_kind kind, struct truth enabled) {
  struct qpu_lookup *lookup = &qpu->tmu.request;
  if (!lookup->num_configs)
    return FAULT(qpu, "a lookup has no configuration");
  lookup->kind = kind;
  qpu_lanes undefined = complete(lookup);
  uint32_t op = field(lookup->config[2], OP_SHIFT, OP_SHIFT + 3);
  uint32_t wanted = field(lookup->config[0], 0, 3);
  bool writes = lookup->num_data || op != QPU_TMU_REGULAR;
  if (!writes && !wanted)
    return FAULT(qpu, "a lookup asks for no result");
  if ((op != QPU_TMU_REGULAR && !check_atomic(qpu, op, lookup->num_data)) ||
      !choose_lanes(qpu, lookup->config[1] & PER_PIXEL_MASK, writes, enabled, undefined,
                    &lookup->lanes) ||
      !CALL_HOOK(qpu, lookup, lookup))
    return false;
  for (uint32_t i = 0; i < COUNT_OF(lookup->result); i++) {
    struct qpu_vector *result = &lookup->result[i];
    if (!flag(wanted, i))
      continue;
    qpu_spoil(qpu, result, (result->undefined | ~lookup->lanes) & QPU_ALL_LANES);
    if (!push_result(qpu, result))
      return false;
  }
  qpu->tmu.is_storing |= !wanted;
  return true;
}

// ---- Gathering a request ----

bool qpu_tmu_configure(struct qpu *qpu, uint32_t config) {
  struct qpu_lookup *request = &qpu->tmu.request;
  if (request->num_configs == COUNT_OF(request->config))
    return FAULT(qpu, "a lookup has more than 3 configuration words");
  request->config[request->num_configs++] = config;
  return true;
}

static bool keep(struct qpu *qpu, uint32_t place, const struct qpu_vector *value,
                 struct truth enabled) {
  struct qpu_lookup *request = &qpu->tmu.request;
  struct qpu_vector *kept;
  if (place == TMUD) {
    if (request->num_data == COUNT_OF(request->data))
      return FAULT(qpu, "a TMU request has more than 4 words of data");
    kept = &request->data[request->num_data++];
  } else {
    uint32_t parameter = place > TMUOFF ? QPU_S : place - TMUS;
    if (flag(request->written, parameter))
      return FAULT(qpu, "a lookup's parameter is written twice");
    request->written |= 1U << parameter;
    kept = &request->parameters[parameter];
  }
  *kept = *value;
  qpu_spoil(qpu, kept, (~enabled.holds | enabled.undefined) & QPU_ALL_LANES);
  return true;
}

bool qpu_tmu_write(struct qpu *qpu, uint32_t place, const struct qpu_vector *value,
                   struct truth enabled) {
  uint32_t config = UINT32_MAX;
  if (place == TMUC)
    return qpu_common_value(qpu, value, "the configuration", &config) &&
           qpu_tmu_configure(qpu, config);
  // Whole requests wait for room, but one that cannot fit would wait for ever.
  if (++qpu->tmu.num_writes > fifo_share(qpu))
    return FAULT(qpu, "one request overflows the TMU's input FIFO: each of %u threads has %u words",
                 qpu->code->threads, fifo_share(qpu));
  if (place == TMUD || (place >= TMUT && place <= TMUOFF))
    return keep(qpu, place, value, enabled);
  bool served;
  if (place == TMUA || place == TMUAU)
    served = (place == TMUA || qpu_next_uniform(qpu, &config)) &&
             access_memory(qpu, config, value, enabled);
  else
    served = keep(qpu, place, value, (struct truth){.holds = QPU_ALL_LANES}) &&
             look_up(qpu, place == TMUS ? QPU_TMUS : QPU_TMUSCM + (place - TMUSCM), enabled);
  start_request(&qpu->tmu);
  return served;
}
