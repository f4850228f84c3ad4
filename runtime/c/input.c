/* Reading a descriptor: standard input, a file or a child's output. */
#include "internal.h"

#include <sys/stat.h>

enum { BLOCK_SIZE = 64 << 10 };

static void drop_taken(mew_reader *self) {
    mew_buffer *read = &self->read;
    if (self->taken) memmove(read->bytes, read->bytes + self->taken, read->size - self->taken);
    read->size -= self->taken;
    self->taken = 0;
}

/* Says whether there was more. If not, the last error tells the end from a failure. */
static bool read_more(mew_reader *self, size_t room) {
    mew_buffer *read = &self->read;
    drop_taken(self);
    if (read->size == read->capacity) {
        errno = EFBIG;
        if (!mew_record(room <= INT32_MAX - read->size)) return false;
        mew_buffer_grow(read, room);
    }
    mew_flush();
    ssize_t count = mew_read_some(self->descriptor, read->bytes + read->size, read->capacity - read->size);
    if (count == 0) errno = 0;
    if (count > 0) read->size += (size_t)count;
    return mew_record(count > 0);
}

static mew_string take(mew_reader *self, size_t size, size_t ending) {
    mew_string line = mew_decode(self->read.bytes + self->taken, size);
    self->taken += size + ending;
    return line;
}

mew_string mew_reader_line(mew_any reader) {
    mew_reader *self = reader.object;
    size_t searched = 0;
    do {
        size_t waiting = self->read.size - self->taken;
        if (waiting == searched) continue;
        const char *start = self->read.bytes + self->taken;
        const char *end = memchr(start + searched, '\n', waiting - searched);
        if (end) {
            size_t returns = end > start && end[-1] == '\r';
            self->has_met_feed = true;
            return take(self, (size_t)(end - start) - returns, returns + 1);
        }
        searched = waiting;
    } while (read_more(self, BLOCK_SIZE));
    if (!searched || mew_last_error()) return (mew_string){0};
    /* The read that found the end had room for a byte. */
    if (!self->has_met_feed) self->read.bytes[self->read.size++] = '\n';
    return take(self, self->read.size - self->taken, 0);
}

int32_t mew_reader_read(mew_any reader, mew_bytes bytes) {
    mew_reader *self = reader.object;
    if (self->taken == self->read.size && !read_more(self, BLOCK_SIZE)) return mew_last_error() ? -1 : 0;
    size_t count = self->read.size - self->taken;
    if (count > (size_t)bytes.count) count = (size_t)bytes.count;
    memcpy(bytes.items, self->read.bytes + self->taken, count);
    self->taken += count;
    return (int32_t)count;
}

mew_bytes mew_reader_rest(mew_any reader) {
    mew_reader *self = reader.object;
    struct stat status;
    /* With one byte to spare, the read that finds the end needs no more room. */
    size_t room = fstat(self->descriptor, &status) == 0 && status.st_size > 0 ? (size_t)status.st_size + 1 : 4096;
    while (read_more(self, room)) room = 4096;
    mew_buffer rest = self->read;
    self->read = (mew_buffer){0};
    return mew_last_error() ? (mew_bytes){0} : (mew_bytes){(uint8_t *)rest.bytes, (int32_t)rest.size};
}

void mew_reader_close(mew_any reader) { close(((mew_reader *)reader.object)->descriptor); }

mew_any mew_new_reader(int descriptor) {
    mew_reader *self = mew_allocate(sizeof *self, MEW_POINTERS);
    *self = (mew_reader){.descriptor = descriptor};
    return (mew_any){.object = self};
}

/* Only the start of a byte-order mark is a reason to wait for more. */
static mew_any standard_input(void) {
    static const char mark[] = "\xEF\xBB\xBF";
    static bool has_begun;
    mew_reader *self = &mew_roots.input;
    for (size_t at = 0; !has_begun; at++) {
        if (!mark[at]) self->taken = at;
        bool has_byte = mark[at] && (at < self->read.size || read_more(self, BLOCK_SIZE));
        has_begun = !has_byte || self->read.bytes[at] != mark[at];
    }
    return (mew_any){.object = self};
}

static pthread_mutex_t input_lock = PTHREAD_MUTEX_INITIALIZER;

mew_string mew_input_line(void) {
    if (!mew_has_threads) return mew_reader_line(standard_input());
    pthread_mutex_lock(&input_lock);
    mew_string line = mew_reader_line(standard_input());
    pthread_mutex_unlock(&input_lock);
    return line;
}

mew_bytes mew_input_rest(void) {
    pthread_mutex_lock(&input_lock);
    mew_bytes rest = mew_reader_rest(standard_input());
    pthread_mutex_unlock(&input_lock);
    return rest;
}
