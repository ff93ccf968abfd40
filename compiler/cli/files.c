// File input and output on plain descriptors. Hundreds of small modules in one process is the
// common case, so reading one costs an open, two reads and a close, and no allocation.
#include "compiler/cli/files.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "compiler/cli/message.h"

enum {
  FIRST_CAPACITY = 1 << 20, // pages that no input reaches cost nothing
  MAX_INPUT_SIZE = MAX_INPUT_MIB << 20,
};

// Makes room in a full buffer. A file is refused by its size, before the rest of it is read.
static int grow(struct read_buffer *buffer, int descriptor) {
  struct stat info;
  if (buffer->size > MAX_INPUT_SIZE ||
      (fstat(descriptor, &info) == 0 && info.st_size > MAX_INPUT_SIZE))
    return EFBIG;
  size_t capacity = buffer->capacity ? buffer->capacity * 2 : FIRST_CAPACITY;
  // One spare byte tells an input at the limit from one past it.
  if (capacity >= MAX_INPUT_SIZE)
    capacity = MAX_INPUT_SIZE + 1;
  char *bytes = realloc(buffer->bytes, capacity);
  if (!bytes)
    return ENOMEM;
  buffer->bytes = bytes;
  buffer->capacity = capacity;
  return 0;
}

static int read_all(struct read_buffer *buffer, int descriptor) {
  for (buffer->size = 0;;) {
    int error = buffer->size == buffer->capacity ? grow(buffer, descriptor) : 0;
    if (error)
      return error;
    ssize_t count = read(descriptor, buffer->bytes + buffer->size, buffer->capacity - buffer->size);
    if (count <= 0)
      return count < 0 ? errno : 0;
    buffer->size += (size_t)count;
  }
}

int read_input(struct read_buffer *buffer, const char *path) {
  if (strcmp(path, "-") == 0)
    return read_all(buffer, STDIN_FILENO);
  int descriptor = open(path, O_RDONLY);
  if (descriptor < 0)
    return errno;
  int error = read_all(buffer, descriptor);
  close(descriptor);
  return error;
}

static int write_and_close(int descriptor, const char *bytes, size_t size) {
  int error = 0;
  for (size_t done = 0; done < size && !error;) {
    ssize_t count = write(descriptor, bytes + done, size - done);
    if (count < 0)
      error = errno;
    else
      done += (size_t)count;
  }
  return close(descriptor) != 0 && !error ? errno : error;
}

// The length of the path up to its last slash, that included.
static int folder_length(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? (int)(slash + 1 - path) : 0;
}

// Follows links until `path` names something else, or nothing: unlike realpath, this also finds
// the file that a dangling link asks for.
static int follow_links(char path[PATH_MAX]) {
  enum { MAX_LINKS = 40 }; // as in Linux
  for (int links = 0; links < MAX_LINKS; links++) {
    char target[PATH_MAX];
    ssize_t length = readlink(path, target, sizeof target);
    if (length < 0)
      return 0;
    int start = target[0] == '/' ? 0 : folder_length(path);
    if (start + length >= PATH_MAX)
      return ENAMETOOLONG;
    memcpy(path + start, target, (size_t)length);
    path[start + length] = '\0';
  }
  return ELOOP;
}

// Creates a new file beside `path`, and returns its descriptor or -1. mkstemp would ignore the
// umask. The name does not hold the output's own, which may be as long as a name can be.
static int create_beside(const char *path, char temporary[PATH_MAX]) {
  for (unsigned attempt = 0;; attempt++) {
    if (snprintf(temporary, PATH_MAX, "%.*s.sinter-%d-%u.tmp", folder_length(path), path, gettid(),
                 attempt) >= PATH_MAX) {
      errno = ENAMETOOLONG;
      return -1;
    }
    int descriptor = open(temporary, O_WRONLY | O_CREAT | O_EXCL, 0666);
    if (descriptor >= 0 || errno != EEXIST)
      return descriptor;
  }
}

// `old` is null if there is no such file yet.
static int replace_file(const char *path, const struct stat *old, const void *bytes, size_t size) {
  char temporary[PATH_MAX];
  int descriptor = create_beside(path, temporary);
  if (descriptor < 0)
    return errno;
  if (old)
    fchmod(descriptor, old->st_mode & ACCESSPERMS); // fails only where files have no modes
  int error = write_and_close(descriptor, bytes, size);
  if (!error && rename(temporary, path) != 0)
    error = errno;
  if (error)
    unlink(temporary);
  return error;
}

int write_output(const char *path, const void *bytes, size_t size) {
  struct stat old;
  bool exists = stat(path, &old) == 0;
  // A file with no name left, reached through /dev/fd, has no place to rename to.
  if (exists && (!S_ISREG(old.st_mode) || old.st_nlink == 0)) {
    int descriptor = open(path, O_WRONLY | O_TRUNC);
    return descriptor < 0 ? errno : write_and_close(descriptor, bytes, size);
  }
  char target[PATH_MAX];
  if (snprintf(target, sizeof target, "%s", path) >= PATH_MAX)
    return ENAMETOOLONG;
  int error = follow_links(target);
  return error ? error : replace_file(target, exists ? &old : NULL, bytes, size);
}

int make_folders(const char *path) {
  char *prefix = or_exit(strdup(path));
  int error = 0;
  for (size_t end = 0; path[end] && !error;) {
    end += 1 + strcspn(path + end + 1, "/");
    prefix[end] = '\0';
    if (mkdir(prefix, 0777) != 0 && errno != EEXIST)
      error = errno;
    prefix[end] = path[end];
  }
  free(prefix);
  if (error)
    return error;
  struct stat info;
  if (stat(path, &info) != 0)
    return errno;
  return S_ISDIR(info.st_mode) ? 0 : ENOTDIR;
}
