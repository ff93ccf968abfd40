// Describes the build and the machine. The host's name stays out, since results get published.
#include "bench/measure/provenance.h"

#include <gnu/libc-version.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

#include "bench/support/files.h"
#include "bench/support/hash.h"

static json_t *describe_build(const char *worker_path) {
  char *path = path_beside(worker_path, "../../share/sinter/build.json");
  json_t *build = json_load_file(path, 0, NULL);
  free(path);
  if (!json_is_object(build)) {
    json_decref(build);
    build = must(json_pack("{s:s}", "revision", "unknown"));
  }
  struct bytes binary = {0};
  struct error ignored;
  if (file_read(worker_path, SIZE_MAX, &binary, &ignored))
    set_text(build, "sha256", hash_of(binary.data, binary.size).text);
  bytes_free(&binary);
  return build;
}

// Not every architecture names its processor in /proc/cpuinfo.
static void set_processor(json_t *machine, const char *fallback) {
  struct bytes text = {0};
  struct error ignored;
  const char *name = NULL;
  if (file_read("/proc/cpuinfo", SIZE_MAX, &text, &ignored)) {
    char *line = strstr(text.data, "model name");
    if (line) {
      line[strcspn(line, "\n")] = '\0';
      name = strstr(line, ": ");
    }
  }
  set_text(machine, "cpu", name ? name + 2 : fallback);
  bytes_free(&text);
}

static json_t *describe_machine(bool with_load) {
  struct utsname system = {0};
  uname(&system);
  json_t *machine = must(json_object());
  set_processor(machine, system.machine);
  set_integer(machine, "cores", sysconf(_SC_NPROCESSORS_ONLN));
  set_integer(machine, "memory_bytes", (int64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  set_text(machine, "architecture", system.machine);
  set_text(machine, "system", system.sysname);
  set_text(machine, "kernel", system.release);
  set_text(machine, "glibc", gnu_get_libc_version());
  double load = 0;
  if (with_load && getloadavg(&load, 1) == 1)
    set_number(machine, "load", load);
  return machine;
}

json_t *provenance_create(const char *format, int version, const struct worker *worker) {
  char created[32];
  const char *epoch = getenv("SOURCE_DATE_EPOCH");
  bool is_pinned = epoch && *epoch;
  time_t now = is_pinned ? (time_t)strtoll(epoch, NULL, 10) : time(NULL);
  struct tm date = {0};
  gmtime_r(&now, &date);
  strftime(created, sizeof created, "%Y-%m-%dT%H:%M:%SZ", &date);
  return must(json_pack("{s:s, s:i, s:s, s:o, s:O, s:o, s:o}", "format", format, "version", version,
                        "created", created, "build", describe_build(worker->argv[0]), "worker",
                        worker->hello, "options", json_deep_copy(worker->configuration), "machine",
                        describe_machine(!is_pinned)));
}
