/* Interpolation and `+` on strings. */
#include "internal.h"

#include <stdarg.h>

enum { MAX_PIECES = 2 * MEW_MAX_HOLES + 1, LONG_TEXT = 64 };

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

MEW_INLINE mew_string fill_hole(char letter, va_list *values, char *room) {
    char *end;
    switch (letter) {
    case 's': return va_arg(*values, mew_string);
    case 'b': return va_arg(*values, int) ? MEW_TEXT("true") : MEW_TEXT("false");
    case 'c': end = mew_put_char(room, va_arg(*values, mew_char)); break;
    case 'i': end = mew_put_i64(room, va_arg(*values, int32_t)); break;
    case 'l': end = mew_put_i64(room, va_arg(*values, int64_t)); break;
    case 'u': end = mew_put_u64(room, va_arg(*values, uint64_t)); break;
    case 'f': end = mew_put_f32(room, (float)va_arg(*values, double)); break;
    default: end = mew_put_f64(room, va_arg(*values, double));
    }
    return (mew_string){room, (size_t)(end - room)};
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

mew_string mew_format(const char *format, ...) {
    expansion text;
    va_list values;
    va_start(values, format);
    size_t count = expand(format, &values, &text);
    va_end(values);
    return join(text.pieces, count);
}

void mew_print(const char *format, ...) {
    expansion text;
    va_list values;
    va_start(values, format);
    size_t count = expand(format, &values, &text);
    va_end(values);
    mew_write_pieces(text.pieces, count);
}

void mew_append(mew_any buffer, const char *format, ...) {
    expansion text;
    va_list values;
    va_start(values, format);
    size_t count = expand(format, &values, &text);
    va_end(values);
    for (size_t i = 0; i < count; i++) mew_buffer_append(buffer, text.pieces[i]);
}
