// sinter-worker: the only part of the suite that links libsinter. It holds one warm context and
// reports what compiles cost; every median, total and table is the client's work, so that a
// newer suite can measure an older revision's worker.
#include "bench/worker/requests.h"

int main(int argc, char **argv) {
  (void)argv;
  if (argc != 1) {
    complain("takes no arguments: sinter-bench runs it, and speaks to it on standard input");
    return EXIT_BROKEN;
  }
  return serve_libsinter(server_run);
}
