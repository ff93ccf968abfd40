// What runs a workload, and what runs a script of them. Each is a package below this one.
#ifndef BENCH_CHECK_RUNNERS_H
#define BENCH_CHECK_RUNNERS_H

#include "bench/check/workload.h"

struct sn_module;

// ---- //bench/check/interpreter ----

// Runs the entry point, and fills an outcome that the caller frees whatever its status. It leaves
// the module's meaning alone, so one module serves many runs.
void interpret(struct sn_module *module, const struct workload *workload, struct outcome *outcome);

// ---- //bench/check/vulkan ----

// Lavapipe, in a helper process that starts again after a crash or a hang.
struct device;

// Null, with the reason, if there is no such device here.
struct device *device_open(struct error *error);
void device_close(struct device *device);

const char *device_name(const struct device *device); // with the driver's version
uint32_t device_subgroup_size(const struct device *device);

// The iterations, over all its loops, after which the device cuts an invocation short; 0: it never
// does.
uint32_t device_loop_limit(const struct device *device);

// Whether the device has the features and limits that a run would need. Nothing is compiled.
bool device_offers(struct device *device, const void *spirv, size_t size,
                   const struct workload *workload, struct error *missing);

// As interpret. `size` is in bytes.
void device_run(struct device *device, const void *spirv, size_t size,
                const struct workload *workload, struct outcome *outcome);

// ---- //bench/check/a6xx and //bench/check/v3d ----

// Runs what a machine target compiles to. `binary` is aligned as malloc aligns.
struct emulator {
  const char *target;
  // Of the program for this entry point; 0 if the binary is damaged or has none.
  uint32_t (*subgroup_size)(const void *binary, size_t size, enum stage stage, const char *entry);
  // As interpret. Code that breaks a rule of the hardware is RUN_FAILED.
  void (*run)(const void *binary, size_t size, const struct workload *workload,
              struct outcome *outcome);
  float least_point_size; // if not 0, its programs raise a smaller PointSize to this
};

extern const struct emulator a6xx_emulator, v3d_emulator;

// ---- //bench/check/amber ----

// Runs one of a script's dispatches. `spirv` is the script's own module: to compile it first, and
// the choice of a runner, are up to the caller of amber_run.
struct executor {
  void *user;
  void (*run)(void *user, const void *spirv, size_t size, const struct workload *workload,
              struct outcome *outcome);
};

enum verdict { VERDICT_PASS, VERDICT_FAIL, VERDICT_SKIP };

// Runs a script and holds the results against its own expectations. FAIL and SKIP give a reason,
// without the path. A dispatch that is RUN_FAILED is a FAIL; another that does not finish, a SKIP.
enum verdict amber_run(const char *path, const struct executor *executor, struct error *reason);

#endif
