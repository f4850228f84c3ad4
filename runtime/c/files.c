/* Files and directories. */
#include "internal.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>

enum { COPY_SIZE = 128 << 10 };

/* In the order of `Cause` in std/causes.mew. The second is any error that is not listed. */
static const int causes[][2] = {
    {0}, {0}, {ENOENT}, {EACCES, EPERM}, {EEXIST}, {ENOTDIR}, {EISDIR}, {ENOTEMPTY}, {EFBIG}, {ENOSPC, EDQUOT},
    {EROFS}, {ENAMETOOLONG}, {ELOOP}, {EMFILE, ENFILE}, {EIO}, {E2BIG}, {ENOEXEC}, {EBUSY, ETXTBSY}, {EXDEV}, {EILSEQ},
    {ECONNREFUSED}, {ECONNRESET, ECONNABORTED}, {ENETUNREACH, EHOSTUNREACH}, {ETIMEDOUT}, {EADDRINUSE},
    {EADDRNOTAVAIL}, {MEW_UNKNOWN_HOST},
};

static MEW_PER_THREAD int last_error;

bool mew_record(bool succeeded) {
    if (!succeeded) last_error = errno;
    return succeeded;
}

int32_t mew_last_error(void) {
    for (size_t i = 0; i < sizeof causes / sizeof *causes; i++)
        if (causes[i][0] == last_error || causes[i][1] == last_error) return (int32_t)i;
    return 1;
}

mew_string mew_last_error_text(void) { return mew_decode_c_string(strerror(last_error)); }

int32_t mew_path_kind(mew_string path) {
    const char *name = mew_c_string(path);
    struct stat status;
    if (stat(name, &status) != 0) return 0;
    if (!S_ISDIR(status.st_mode)) return 1;
    return lstat(name, &status) == 0 && S_ISLNK(status.st_mode) ? 3 : 2;
}

bool mew_paths_are_same(mew_string a, mew_string b) {
    struct stat first, second;
    if (stat(mew_c_string(a), &first) != 0 || stat(mew_c_string(b), &second) != 0) return false;
    return first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

static struct stat status_of(mew_string path) {
    struct stat status = {0};
    last_error = stat(mew_c_string(path), &status) == 0 ? 0 : errno;
    return status;
}

int64_t mew_path_size(mew_string path) { return status_of(path).st_size; }

int64_t mew_path_modified(mew_string path) {
    struct timespec time = status_of(path).st_mtim;
    return (int64_t)time.tv_sec * 1000 + time.tv_nsec / 1000000;
}

/* A directory could be opened for reading, and would fail only later. */
static int open_file(mew_string path, int flags, struct stat *status) {
    mew_flush();
    int descriptor = open(mew_c_string(path), flags | O_CLOEXEC, 0666);
    if (descriptor >= 0 && fstat(descriptor, status) == 0 && S_ISDIR(status->st_mode)) {
        close(descriptor);
        descriptor = -1;
        errno = EISDIR;
    }
    mew_record(descriptor >= 0);
    return descriptor;
}

mew_any mew_file_open(mew_string path) {
    int descriptor = open_file(path, O_RDONLY, &(struct stat){0});
    return descriptor < 0 ? (mew_any){0} : mew_new_reader(descriptor);
}

mew_any mew_file_create(mew_string path, bool append) {
    int descriptor = open_file(path, O_WRONLY | O_CREAT | (append ? O_APPEND : O_TRUNC), &(struct stat){0});
    return descriptor < 0 ? (mew_any){0} : mew_new_writer(descriptor);
}

static bool copy_content(int from, const struct stat *source, int to, const struct stat *target) {
    if (S_ISREG(target->st_mode)) {
        if (ftruncate(to, 0) != 0) return false;
        fchmod(to, source->st_mode & 0777); /* Not every file system can. */
    }
    char *bytes = mew_allocate_text(COPY_SIZE);
    ssize_t count;
    while ((count = mew_read_some(from, bytes, COPY_SIZE)) > 0)
        if (!mew_write_all(to, bytes, (size_t)count)) return false;
    return count == 0;
}

bool mew_file_copy(mew_string from_path, mew_string to_path) {
    struct stat source, target;
    int from = open_file(from_path, O_RDONLY, &source);
    if (from < 0) return false;
    int to = open_file(to_path, O_WRONLY | O_CREAT, &target);
    bool is_copied = to >= 0 && mew_record(copy_content(from, &source, to, &target));
    close(from);
    return to >= 0 && mew_record(close(to) == 0) && is_copied;
}

bool mew_path_rename(mew_string from, mew_string to) {
    return mew_record(rename(mew_c_string(from), mew_c_string(to)) == 0);
}

bool mew_path_remove(mew_string path) { return mew_record(remove(mew_c_string(path)) == 0); }

bool mew_directory_create(mew_string path) { return mew_record(mkdir(mew_c_string(path), 0777) == 0); }

static int is_named(const struct dirent *entry) {
    return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

mew_strings mew_directory_names(mew_string path) {
    struct dirent **entries;
    int count = scandir(mew_c_string(path), &entries, is_named, NULL);
    if (!mew_record(count >= 0)) return (mew_strings){0};
    mew_strings names = MEW_NEW_ARRAY(mew_strings, count, MEW_POINTERS);
    for (int i = 0; i < count; i++) {
        names.items[i] = mew_decode_c_string(entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
    return names;
}
