// Reads and atomically writes whole files, and finds things relative to the running program.
#include "bench/support/files.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bench/support/text.h"

static bool is_standard_stream(const char *path) {
  return strcmp(path, "-") == 0;
}

static bool read_stream(FILE *file, size_t limit, struct bytes *contents, struct error *error) {
  struct stat status;
  bool too_large = fstat(fileno(file), &status) == 0 && (uintmax_t)status.st_size > limit;
  char chunk[65536];
  for (size_t size = sizeof chunk; size == sizeof chunk && !too_large;) {
    size = fread(chunk, 1, sizeof chunk, file);
    if (ferror(file))
      return FAIL_WITH(error, "%s", strerror(errno));
    bytes_append(contents, chunk, size);
    too_large = contents->size > limit;
  }
  return !too_large ||
         FAIL_WITH(error, "larger than the limit of %s", bytes_label((double)limit).text);
}

bool file_read(const char *path, size_t limit, struct bytes *contents, struct error *error) {
  FILE *file = is_standard_stream(path) ? stdin : fopen(path, "rbe");
  if (!file)
    return FAIL_WITH(error, "%s", strerror(errno));
  bool complete = read_stream(file, limit, contents, error);
  if (file != stdin)
    fclose(file);
  if (!complete)
    bytes_free(contents);
  return complete;
}

// These three return false with errno set.

static bool write_and_close(FILE *file, struct file_contents contents, bool sync) {
  if (!file)
    return false;
  bool written = contents.print(file, contents.source) && fflush(file) == 0 &&
                 (!sync || fsync(fileno(file)) == 0);
  return (file == stdout || fclose(file) == 0) && written;
}

static bool replace(const char *path, mode_t mode, struct file_contents contents) {
  char *temporary = path_beside(path, ".sinter-XXXXXX");
  int descriptor = mkostemp(temporary, O_CLOEXEC);
  bool replaced = descriptor >= 0 && write_and_close(fdopen(descriptor, "wb"), contents, true) &&
                  chmod(temporary, mode) == 0 && rename(temporary, path) == 0;
  int cause = errno;
  if (!replaced && descriptor >= 0)
    unlink(temporary);
  free(temporary);
  errno = cause;
  return replaced;
}

static bool write_to_path(const char *path, struct file_contents contents) {
  struct stat status;
  if (stat(path, &status) != 0) {
    mode_t mask = umask(0);
    umask(mask);
    return replace(path, 0666 & ~mask, contents);
  }
  // A device or a pipe is written to, and a link is written through: neither may be replaced.
  if (!S_ISREG(status.st_mode))
    return write_and_close(fopen(path, "wbe"), contents, false);
  char *target = realpath(path, NULL);
  bool written = target && replace(target, status.st_mode & 0777, contents);
  free(target);
  return written;
}

bool file_print(const char *path, struct file_contents contents, struct error *error) {
  bool written = is_standard_stream(path) ? write_and_close(stdout, contents, false)
                                          : write_to_path(path, contents);
  return written || FAIL_WITH(error, "cannot write %s: %s", path, strerror(errno));
}

static bool print_bytes(FILE *file, const void *source) {
  const struct bytes *bytes = source;
  return bytes->size == 0 || fwrite(bytes->data, bytes->size, 1, file) == 1;
}

bool file_write(const char *path, const void *data, size_t size, struct error *error) {
  struct bytes bytes = {.data = (char *)data, .size = size};
  return file_print(path, (struct file_contents){print_bytes, &bytes}, error);
}

// Why no file can be made beside this one, or 0.
static int folder_fault(const char *path) {
  char *target = realpath(path, NULL);
  char *folder = path_beside(target ? target : path, ".");
  int cause = access(folder, W_OK) == 0 ? 0 : errno;
  free(folder);
  free(target);
  return cause;
}

bool file_check_writable(const char *path, struct error *error) {
  if (!path || is_standard_stream(path))
    return true;
  struct stat status;
  bool exists = stat(path, &status) == 0;
  int cause = !exists ? 0 : S_ISDIR(status.st_mode) ? EISDIR : access(path, W_OK) == 0 ? 0 : errno;
  if (!cause && (!exists || S_ISREG(status.st_mode)))
    cause = folder_fault(path);
  return cause == 0 || FAIL_WITH(error, "cannot write %s: %s", path, strerror(cause));
}

static bool share_inode(const char *first, const char *second, mode_t kind) {
  struct stat a;
  struct stat b;
  return stat(first, &a) == 0 && stat(second, &b) == 0 && (a.st_mode & S_IFMT) == kind &&
         a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

static const char *last_component(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

bool file_is_same(const char *first, const char *second) {
  if (!first || !second || is_standard_stream(first) || is_standard_stream(second))
    return false;
  if (access(first, F_OK) == 0)
    return share_inode(first, second, S_IFREG);
  char *folders[] = {path_beside(first, "."), path_beside(second, ".")};
  bool same = strcmp(last_component(first), last_component(second)) == 0 &&
              share_inode(folders[0], folders[1], S_IFDIR);
  free(folders[0]);
  free(folders[1]);
  return same;
}

char *path_beside(const char *file, const char *relative) {
  char *copy = must(strdup(file));
  char *path = format_string("%s/%s", dirname(copy), relative);
  free(copy);
  return path;
}

char *installed_path(const char *relative) {
  char *program = realpath("/proc/self/exe", NULL);
  if (!program) {
    complain("cannot find this program's own file: /proc/self/exe: %s", strerror(errno));
    exit(EXIT_BROKEN);
  }
  char *path = path_beside(dirname(program), relative);
  free(program);
  return path;
}

static const char *variable(const char *name) {
  const char *value = getenv(name);
  return value && *value ? value : NULL;
}

char *peers_path(const char *relative) {
  const char *peers = variable("SINTER_PEERS");
  const char *cache = variable("XDG_CACHE_HOME");
  const char *home = variable("HOME");
  return peers   ? format_string("%s/%s", peers, relative)
         : cache ? format_string("%s/sinter/peers/%s", cache, relative)
                 : format_string("%s/.cache/sinter/peers/%s", home ? home : "", relative);
}
