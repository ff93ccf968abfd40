// Barriers, and finding the accesses that they leave unordered.
//
// Each place remembers its last writer and reader, with the time, which every barrier advances. A
// place is a cell, or the first byte of a scalar, so a race between scalars that overlap only in
// part goes unseen. Where a race only leaves a value open, that value is put in doubt and the run
// goes on. A write that changes what another invocation has already read cannot be undone so, and
// is undefined behaviour.
#include "bench/check/interpreter/memory.h"
#include "bench/check/interpreter/operations.h"

enum { PAGE_PLACES = 256 };

// One access, or several that are unordered among themselves.
struct party {
  uint32_t invocation; // plus one; 0 for nobody
  uint32_t time : 29;
  uint32_t several : 1;
  uint32_t several_subgroups : 1;
  uint32_t atomic : 1;
};

struct access {
  struct party writer;
  struct party reader;
};

void history_init(struct machine *vm, struct history *history, size_t places) {
  if (vm->memories->watches_races)
    *history = (struct history){
        sn_scratch_zeroed(vm->env, struct access *, places / PAGE_PLACES + 1), places};
}

void history_clear(struct history *history) {
  for (size_t i = 0; history->pages && i <= history->places / PAGE_PLACES; i++) {
    if (history->pages[i])
      memset(history->pages[i], 0, PAGE_PLACES * sizeof(struct access));
  }
}

static struct access *access_at(struct machine *vm, struct history *history, size_t place) {
  struct access **page = &history->pages[place / PAGE_PLACES];
  if (!*page)
    *page = sn_scratch_zeroed(vm->env, struct access, PAGE_PLACES);
  return *page + place % PAGE_PLACES;
}

static bool in_this_batch(const struct machine *vm, struct party party) {
  return party.invocation > vm->first_invocation;
}

static bool in_subgroup_of(const struct machine *vm, struct party party, uint32_t lane) {
  uint32_t other = party.invocation - 1 - vm->first_invocation;
  return in_this_batch(vm, party) && !party.several_subgroups &&
         (other ^ lane) < vm->workload->subgroup_size;
}

// Does all that the party did come before what the lane does now?
static inline bool precedes(const struct machine *vm, struct party party, uint32_t lane) {
  const struct memories *all = vm->memories;
  if (!party.invocation || party.time < all->published)
    return true;
  if (party.invocation == vm->first_invocation + lane + 1 && !party.several)
    return true;
  return (party.time < all->workgroup_barrier && in_this_batch(vm, party)) ||
         (party.time < all->subgroup_barriers[lane] && in_subgroup_of(vm, party, lane));
}

static inline void join(const struct machine *vm, struct party *party, uint32_t lane, bool atomic) {
  if (precedes(vm, *party, lane)) {
    *party = (struct party){.invocation = vm->first_invocation + lane + 1, .atomic = atomic};
  } else {
    party->several_subgroups = !in_subgroup_of(vm, *party, lane);
    party->several = true;
    party->atomic &= atomic;
  }
  party->time = vm->memories->now;
}

uint32_t history_read(struct machine *vm, struct history *history, size_t place, uint32_t lane) {
  struct access *access = access_at(vm, history, place);
  join(vm, &access->reader, lane, false);
  return precedes(vm, access->writer, lane) ? 0 : CELL_DOUBTFUL;
}

struct cell history_write(struct machine *vm, struct history *history, size_t place, uint32_t lane,
                          struct cell old, struct cell value) {
  struct access *access = access_at(vm, history, place);
  bool changes = old.bits != value.bits;
  if (changes && !precedes(vm, access->reader, lane))
    machine_undefined(vm, "races with another invocation's read");
  if (!precedes(vm, access->writer, lane)) {
    value.state |= old.state | (changes ? CELL_DOUBTFUL : 0);
    if (old.state & CELL_APPROXIMATE)
      value.error = SN_MAX(value.error, old.error);
  }
  join(vm, &access->writer, lane, false);
  return value;
}

// Release and acquire are not paired up: whatever a fence came after counts as published by the
// next atomic. That errs towards seeing no race.
void history_atomic(struct machine *vm, struct history *history, size_t place, uint32_t lane,
                    bool writes) {
  vm->memories->published = vm->memories->fence;
  if (!history->pages)
    return;
  struct access *access = access_at(vm, history, place);
  if (writes && !precedes(vm, access->reader, lane))
    machine_unstable(vm, "what another invocation reads");
  join(vm, writes ? &access->writer : &access->reader, lane, true);
}

bool history_contended(struct machine *vm, struct history *history, size_t place, uint32_t lane) {
  return history->pages && !precedes(vm, access_at(vm, history, place)->writer, lane);
}

void history_fence(struct machine *vm) {
  vm->memories->fence = ++vm->memories->now;
}

void run_memory_barrier(struct machine *vm, struct step *step) {
  (void)step;
  history_fence(vm);
}

// Lanes are in lockstep already, so a barrier only has to check that they are all here.
void run_control_barrier(struct machine *vm, struct step *step) {
  struct memories *all = vm->memories;
  all->now++;
  if (step_in(step, 0, vm->active.lanes[0], 0).bits == SCOPE_SUBGROUP) {
    for_active_lanes (vm, lane)
      all->subgroup_barriers[lane] = all->now;
    return;
  }
  if (vm->active.count != vm->batch_size)
    machine_undefined(vm, "is not reached by the whole workgroup");
  all->workgroup_barrier = all->now;
}
