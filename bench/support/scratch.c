// Each folder has a sweeper. It outlives Ctrl-C in a session of its own, and wakes when this
// process ends in whatever way, since that closes the pipe between them.
#include "bench/support/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { OPEN_FOLDERS = 16 };

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
  (void)status;
  (void)kind;
  (void)place;
  remove(path);
  return 0;
}

static void remove_tree(const char *folder) {
  nftw(folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

static void sweep(const char *folder, int lifeline) {
  setsid();
  dup2(lifeline, STDIN_FILENO);
  closefrom(STDOUT_FILENO);
  char unused = 0;
  if (read(STDIN_FILENO, &unused, 1) == 0)
    remove_tree(folder);
  _exit(0);
}

// The sweeper starts with signals blocked, or Ctrl-C could end it before it has left the session.
static bool start_sweeper(struct scratch *scratch, struct error *error) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0)
    return FAIL_WITH(error, "cannot make a pipe: %s", strerror(errno));
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, &before);
  scratch->sweeper = fork();
  if (scratch->sweeper == 0)
    sweep(scratch->path, ends[0]);
  bool started =
      scratch->sweeper > 0 || FAIL_WITH(error, "cannot start a process: %s", strerror(errno));
  sigprocmask(SIG_SETMASK, &before, NULL);
  close(ends[0]);
  scratch->lifeline = ends[1];
  return started;
}

bool scratch_open(struct scratch *scratch, struct error *error) {
  const char *parent = getenv("TMPDIR");
  if (!parent || !*parent)
    parent = "/tmp";
  *scratch = (struct scratch){0};
  char *path = format_string("%s/sinter-bench-XXXXXX", parent);
  if (!mkdtemp(path)) {
    error_format(error, "cannot make a scratch folder in %s: %s", parent, strerror(errno));
    free(path);
    return false;
  }
  scratch->path = path;
  if (start_sweeper(scratch, error))
    return true;
  scratch_close(scratch);
  return false;
}

void scratch_close(struct scratch *scratch) {
  if (scratch->path)
    remove_tree(scratch->path);
  if (scratch->sweeper > 0 && kill(scratch->sweeper, SIGKILL) == 0)
    waitpid(scratch->sweeper, NULL, 0);
  if (scratch->sweeper)
    close(scratch->lifeline);
  free(scratch->path);
  *scratch = (struct scratch){0};
}

bool scratch_write(const char *path, const struct bytes *contents, struct error *error) {
  FILE *file = fopen(path, "wbe");
  bool written =
      file && (contents->size == 0 || fwrite(contents->data, contents->size, 1, file) == 1);
  return (file && fclose(file) == 0 && written) ||
         FAIL_WITH(error, "cannot write %s: %s; TMPDIR names the folder for such copies", path,
                   strerror(errno));
}
