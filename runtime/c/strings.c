/* Searching, comparing and hashing strings, and text buffers. */
#include "short_text.h"

enum { MOST_FALSE_STARTS = 8 };

static int32_t offset_of(const char *found, mew_string text) { return found ? (int32_t)(found - text.bytes) : -1; }

/* memmem takes a while to get going, so it gets only the texts in which the first byte misleads again and again. */
int32_t mew_text_find(mew_string text, mew_string part, int32_t start) {
    const char *at = text.bytes + start, *end = text.bytes + text.size;
    for (int tries = 0; tries < MOST_FALSE_STARTS; tries++, at++) {
        at = memchr(at, part.bytes[0], (size_t)(end - at));
        if (!at || part.size > (size_t)(end - at)) return -1;
        if (mew_same_bytes(at, part.bytes, part.size)) return offset_of(at, text);
    }
    return offset_of(memmem(at, (size_t)(end - at), part.bytes, part.size), text);
}

int32_t mew_text_find_char(mew_string text, mew_char c, int32_t start) {
    if (c < 0x80) return offset_of(memchr(text.bytes + start, (int)c, text.size - (size_t)start), text);
    char part[4];
    return mew_text_find(text, (mew_string){part, (size_t)(mew_put_char(part, c) - part)}, start);
}

bool mew_same_bytes(const char *a, const char *b, size_t size) {
    if (size > MEW_SHORT) return memcmp(a, b, size) == 0;
    mew_words left = mew_head((mew_string){a, size}), right = mew_head((mew_string){b, size});
    return ((left.low ^ right.low) | (left.high ^ right.high)) == 0;
}

static MEW_APART int32_t compare_whole(mew_string a, mew_string b) {
    if (!a.bytes || !b.bytes) return !b.bytes - !a.bytes;
    int order = memcmp(a.bytes, b.bytes, a.size < b.size ? a.size : b.size);
    return order ? (order > 0) - (order < 0) : (a.size > b.size) - (a.size < b.size);
}

/* UTF-8 sorts by byte as it does by code point. */
int32_t mew_text_compare(mew_string a, mew_string b) {
    uint64_t left = __builtin_bswap64(mew_head(a).low), right = __builtin_bswap64(mew_head(b).low);
    return left == right ? compare_whole(a, b) : (left > right) * 2 - 1;
}

/* The first constant is no UTF-8, so no text makes its factor zero. */
static uint64_t mix(uint64_t hash, mew_words words) {
    __extension__ unsigned __int128 product = words.low ^ 0x9E3779B97F4A7CFFu;
    product *= words.high ^ hash;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

int32_t mew_hash_text(mew_string text) {
    uint64_t hash = (text.size + 1) * 0xD6E8FEB86659FD93u;
    if (text.size <= MEW_SHORT) return (int32_t)mix(hash, mew_head(text));
    for (size_t at = 0; at + MEW_SHORT < text.size; at += MEW_SHORT) hash = mix(hash, mew_words_at(text.bytes + at));
    return (int32_t)mix(hash, mew_words_at(text.bytes + text.size - MEW_SHORT));
}

double mew_text_to_f64(mew_string text) { return strtod(mew_c_string(text), NULL); }

mew_any mew_buffer_new(void) {
    static char nothing[1];
    mew_buffer *buffer = mew_allocate(sizeof *buffer, MEW_POINTERS);
    *buffer = (mew_buffer){.bytes = nothing};
    return (mew_any){.object = buffer};
}

static MEW_APART void append_exactly(mew_buffer *self, mew_string text) {
    if (text.size > self->capacity - self->size) mew_buffer_grow(self, text.size);
    char *end = self->bytes + self->size;
    self->size += text.size;
    mew_put_text(end, text);
}

void mew_buffer_append(mew_any buffer, mew_string text) {
    mew_buffer *self = buffer.object;
    size_t size = self->size;
    if (text.size <= MEW_SHORT && self->capacity - size >= MEW_SHORT) {
        self->size = size + text.size;
        mew_put_loosely(self->bytes + size, text);
    } else {
        append_exactly(self, text);
    }
}

void mew_buffer_append_any_char(mew_any buffer, mew_char c) {
    char bytes[4];
    mew_buffer_append(buffer, (mew_string){bytes, (size_t)(mew_put_char(bytes, c) - bytes)});
}
