/* Interpolation and `+` on strings. */
#include "short_text.h"

#include <stdarg.h>

enum { MAX_PIECES = 2 * MEW_MAX_HOLES + 1, LONG_TEXT = 64, DIRECT_TEXT = 224, LONG_BUFFER = 1024 };

/* `text += more` in a loop must not copy `text` each time. The last few long results of a join are remembered with
   their spare room, and one that is extended grows in place: no other string can see the bytes past its end, and
   no other thread knows of the room. */
static char *extend(mew_string text, size_t more) {
    static MEW_PER_THREAD size_t oldest;
    mew_buffer *buffer = NULL;
    for (size_t i = 0; i < MEW_GROWING_TEXTS; i++)
        if (mew_own_roots.growing[i].bytes == text.bytes && mew_own_roots.growing[i].size == text.size)
            buffer = &mew_own_roots.growing[i];
    if (!buffer) {
        char *bytes = mew_allocate_text(text.size + more);
        mew_put_text(bytes, text);
        buffer = &mew_own_roots.growing[oldest++ % MEW_GROWING_TEXTS];
        *buffer = (mew_buffer){bytes, text.size, text.size + more};
    } else if (more > buffer->capacity - buffer->size) {
        mew_buffer_grow(buffer, more);
    }
    buffer->size += more;
    return buffer->bytes;
}

/* There is at least one piece. */
MEW_INLINE mew_string join(const mew_string *pieces, size_t count) {
    size_t size = 0;
    for (size_t i = 0; i < count; i++) size += pieces[i].size;
    bool is_extension = pieces[0].size >= LONG_TEXT;
    char *bytes = is_extension ? extend(pieces[0], size - pieces[0].size) : mew_allocate_text(size);
    char *end = is_extension ? bytes + pieces[0].size : mew_put_text(bytes, pieces[0]);
    for (size_t i = 1; i < count; i++) end = mew_put_text(end, pieces[i]);
    return (mew_string){bytes, size};
}

mew_string mew_join(mew_string left, mew_string right) {
    if (left.size == 0) return mew_text_or_empty(right);
    return right.size == 0 ? left : join((mew_string[]){left, right}, 2);
}

typedef struct {
    mew_string pieces[MAX_PIECES];
    char digits[MEW_MAX_HOLES][MEW_NUMBER_SIZE];
} expansion;

/* Writes at most MEW_NUMBER_SIZE bytes. */
MEW_INLINE char *put_scalar(char *to, char letter, va_list *values) {
    if (letter == 'i') return mew_put_i64(to, va_arg(*values, int32_t));
    switch (letter) {
    case 'b': return mew_put_text(to, va_arg(*values, int) ? MEW_TEXT("true") : MEW_TEXT("false"));
    case 'c': return mew_put_char(to, va_arg(*values, mew_char));
    case 'l': return mew_put_i64(to, va_arg(*values, int64_t));
    case 'u': return mew_put_u64(to, va_arg(*values, uint64_t));
    case 'f': return mew_put_f32(to, (float)va_arg(*values, double));
    default: return mew_put_f64(to, va_arg(*values, double));
    }
}

MEW_INLINE mew_string fill_hole(char letter, va_list *values, char *room) {
    if (letter == 's') return va_arg(*values, mew_string);
    return (mew_string){room, (size_t)(put_scalar(room, letter, values) - room)};
}

/* Writes the text in one go and gives its end, or NULL if `room` may be too little. It may write over all of that. */
MEW_INLINE char *put_directly(char *to, size_t room, const char *format, va_list *values) {
    if (room < MEW_NUMBER_SIZE) return NULL;
    const char *limit = to + room - MEW_NUMBER_SIZE;
    for (; *format; format++) {
        if (to > limit) return NULL;
        if (*format != '%') {
            *to++ = *format;
        } else if (*++format != 's') {
            to = put_scalar(to, *format, values);
        } else {
            mew_string text = va_arg(*values, mew_string);
            if (text.size > (size_t)(limit - to) + MEW_NUMBER_SIZE) return NULL;
            to = mew_put_loosely(to, text);
        }
    }
    return to;
}

/* Gives the number of pieces. */
static size_t expand(const char *format, va_list *values, expansion *into) {
    size_t count = 0, holes = 0;
    do {
        const char *start = format;
        if (*format == '%') {
            into->pieces[count++] = fill_hole(format[1], values, into->digits[holes++]);
            format += 2;
        } else {
            while (*format && *format != '%') format++;
            into->pieces[count++] = (mew_string){start, (size_t)(format - start)};
        }
    } while (*format);
    return count;
}

static MEW_APART mew_string format_in_pieces(const char *format, va_list *values) {
    expansion text;
    return join(text.pieces, expand(format, values, &text));
}

mew_string mew_format(const char *format, ...) {
    char room[DIRECT_TEXT];
    va_list values;
    va_start(values, format);
    const char *end = put_directly(room, sizeof room, format, &values);
    va_end(values);
    if (!end) {
        va_start(values, format);
        mew_string text = format_in_pieces(format, &values);
        va_end(values);
        return text;
    }
    size_t size = (size_t)(end - room);
    char *bytes = mew_allocate_text(size);
    memcpy(bytes, room, MEW_GRANULE); /* No object is smaller. */
    if (size > MEW_GRANULE) mew_put_text(bytes, (mew_string){room, size});
    return (mew_string){bytes, size};
}

void mew_print(const char *format, ...) {
    expansion text;
    va_list values;
    va_start(values, format);
    size_t count = expand(format, &values, &text);
    va_end(values);
    mew_write_pieces(text.pieces, count);
}

static MEW_APART void append_in_pieces(mew_any buffer, const char *format, va_list *values) {
    expansion text;
    size_t count = expand(format, values, &text);
    for (size_t i = 0; i < count; i++) mew_buffer_append(buffer, text.pieces[i]);
}

void mew_append(mew_any buffer, const char *format, ...) {
    mew_buffer *self = buffer.object;
    if (MEW_RARELY(self->capacity - self->size < 2 * MEW_NUMBER_SIZE) && self->size < LONG_BUFFER)
        mew_buffer_grow(self, 3 * MEW_NUMBER_SIZE);
    va_list values;
    va_start(values, format);
    const char *end = put_directly(self->bytes + self->size, self->capacity - self->size, format, &values);
    va_end(values);
    if (end) {
        self->size = (size_t)(end - self->bytes);
        return;
    }
    va_start(values, format);
    append_in_pieces(buffer, format, &values);
    va_end(values);
}
