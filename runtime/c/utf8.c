/* Between UTF-8, characters and bytes that may hold anything. */
#include "short_text.h"

static const uint64_t HIGH_BITS = 0x8080808080808080u, LOW_BITS = 0x0101010101010101u;

char *mew_put_char(char *to, mew_char c) {
    static const uint8_t leads[] = {0, 0, 0xC0, 0xE0, 0xF0};
    int32_t size = mew_char_size(c);
    for (int32_t i = size - 1; i > 0; i--, c >>= 6) to[i] = (char)(0x80 | (c & 0x3F));
    to[0] = (char)(leads[size] | c);
    return to + size;
}

mew_char mew_wide_char(const char *bytes) {
    uint8_t lead = (uint8_t)bytes[0];
    int size = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    mew_char c = lead & (0x7Fu >> size);
    for (int i = 1; i < size; i++) c = c << 6 | (bytes[i] & 0x3F);
    return c;
}

/* The size of the character that starts with a byte above 127, or minus the size of the invalid part there. */
static int measure_wide(const uint8_t *bytes, size_t available) {
    uint8_t lead = bytes[0];
    if (lead < 0xC2 || lead > 0xF4) return -1;
    int size = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    /* The second byte's range rules out overlong forms, surrogates and what lies past U+10FFFF. */
    uint8_t low = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
    uint8_t high = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
    for (int i = 1; i < size; i++, low = 0x80, high = 0xBF)
        if ((size_t)i == available || bytes[i] < low || bytes[i] > high) return -i;
    return size;
}

static uint64_t word_at(const char *bytes) {
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

static size_t valid_prefix(const char *bytes, size_t size) {
    size_t at = 0;
    while (at < size) {
        if (size - at >= 8 && !(word_at(bytes + at) & HIGH_BITS)) {
            at += 8;
        } else if (!(bytes[at] & 0x80)) {
            at++;
        } else {
            int measured = measure_wide((const uint8_t *)bytes + at, size - at);
            if (measured < 0) break;
            at += (size_t)measured;
        }
    }
    return at;
}

mew_string mew_decode(const char *bytes, size_t size) {
    size_t valid = valid_prefix(bytes, size);
    if (valid == size) {
        char *copy = mew_allocate_text(size);
        mew_put_text(copy, (mew_string){bytes, size});
        return (mew_string){copy, size};
    }
    mew_any repaired = mew_buffer_new();
    for (size_t at = 0;; valid = valid_prefix(bytes + at, size - at)) {
        mew_buffer_append(repaired, (mew_string){bytes + at, valid});
        at += valid;
        if (at == size) return mew_buffer_text(repaired);
        mew_buffer_append_char(repaired, MEW_REPLACEMENT);
        at += (size_t)-measure_wide((const uint8_t *)bytes + at, size - at);
    }
}

mew_string mew_decode_c_string(const char *text) { return mew_decode(text, strlen(text)); }

mew_string mew_text_decode(mew_bytes bytes, int32_t start, int32_t count) {
    return mew_decode((const char *)bytes.items + start, (size_t)count);
}

mew_bytes mew_text_encode(mew_string text) {
    return (mew_bytes){(uint8_t *)mew_c_string(text), (int32_t)text.size};
}

char *mew_c_string(mew_string text) {
    if (!text.bytes) return NULL;
    char *copy = mew_allocate(text.size + 1, MEW_PLAIN);
    *mew_put_text(copy, text) = '\0';
    return copy;
}

/* Every byte starts a character, but for those of the form 10xxxxxx. */
static bool starts_character(char byte) { return (byte & 0xC0) != 0x80; }

static uint64_t continuation_flags(uint64_t word) { return (word & ~(word << 1) & HIGH_BITS) >> 7; }

static size_t continuations(mew_words words) {
    return (continuation_flags(words.low) + continuation_flags(words.high)) * LOW_BITS >> 56;
}

int32_t mew_text_length(mew_string text) {
    size_t length = text.size, at = 0;
    for (; text.size - at > MEW_SHORT; at += MEW_SHORT) length -= continuations(mew_words_at(text.bytes + at));
    return (int32_t)(length - continuations(mew_head(mew_text_slice(text, (int32_t)at, (int32_t)text.size))));
}

int32_t mew_text_advance(mew_string text, int32_t start, int32_t count) {
    size_t left = (size_t)count, at = (size_t)start;
    for (; left > MEW_SHORT && text.size - at >= MEW_SHORT; at += MEW_SHORT)
        left -= MEW_SHORT - continuations(mew_words_at(text.bytes + at));
    if (left > text.size - at) return -1;
    mew_words rest = mew_head((mew_string){text.bytes + at, left});
    if (left > 0 && !((rest.low | rest.high) & HIGH_BITS)) return (int32_t)(at + left);
    for (; text.size - at >= 8; at += 8) {
        /* Each byte holds the number of characters that start up to it. */
        uint64_t counts = (continuation_flags(word_at(text.bytes + at)) ^ LOW_BITS) * LOW_BITS;
        if (counts >> 56 > left)
            return (int32_t)at + __builtin_ctzll((counts + (127 - left) * LOW_BITS) & HIGH_BITS) / 8;
        left -= counts >> 56;
    }
    for (; at < text.size; at++)
        if (starts_character(text.bytes[at]) && left-- == 0) return (int32_t)at;
    return left == 0 ? (int32_t)at : -1;
}

/* Shows every byte to `bits`, 16 at a time, and gives the `|` of its answers. */
MEW_INLINE uint64_t gathered(mew_string text, uint64_t (*bits)(uint64_t, mew_char), mew_char first) {
    mew_words last = text.size > MEW_SHORT ? mew_words_at(text.bytes + text.size - MEW_SHORT) : mew_head(text);
    uint64_t all = bits(last.low, first) | bits(last.high, first);
    for (size_t at = 0; at + MEW_SHORT < text.size; at += MEW_SHORT)
        all |= bits(word_at(text.bytes + at), first) | bits(word_at(text.bytes + at + 8), first);
    return all;
}

static uint64_t wide_bits(uint64_t word, mew_char unused) { return (void)unused, word & HIGH_BITS; }

/* 32 in each byte that is one of the 26 from `first` on. */
static uint64_t case_bits(uint64_t word, mew_char first) {
    return (((word + LOW_BITS * (128 - first)) ^ (word + LOW_BITS * (128 - 26 - first))) & HIGH_BITS) >> 2;
}

static void widen(mew_char *restrict to, const uint8_t *restrict from, size_t count) {
    for (size_t i = 0; i < count; i++) to[i] = from[i];
}

mew_chars mew_plain_chars(mew_string text) {
    if (gathered(text, wide_bits, 0)) return (mew_chars){0};
    mew_char *chars = mew_allocate((text.size ? text.size : 1) * sizeof *chars, MEW_PLAIN);
    size_t last = text.size ? (text.size - 1) / MEW_SHORT * MEW_SHORT : 0;
    widen(chars, (const uint8_t *)text.bytes, last);
    /* The rest fills one to four granules. Any further ones land on the last of those, before it gets its own. */
    mew_words words = mew_loose_head(mew_text_slice(text, (int32_t)last, (int32_t)text.size));
    size_t final = text.size ? (text.size - last - 1) / 4 : 0;
    mew_char wide[MEW_SHORT];
    widen(wide, (const uint8_t *)&words, MEW_SHORT);
    for (size_t i = 4; i-- > 0;) memcpy(chars + last + 4 * (i < final ? i : final), wide + 4 * i, MEW_GRANULE);
    return (mew_chars){chars, (int32_t)text.size};
}

static void put_recased(char *to, mew_words words, mew_char first) {
    words = (mew_words){words.low ^ case_bits(words.low, first), words.high ^ case_bits(words.high, first)};
    memcpy(to, &words, sizeof words);
}

mew_string mew_ascii_recased(mew_string text, mew_char first) {
    if (gathered(text, wide_bits, 0)) return (mew_string){0};
    if (!gathered(text, case_bits, first)) return text;
    char *bytes = mew_allocate_text(text.size); /* No object is smaller than MEW_SHORT. */
    size_t last = text.size < MEW_SHORT ? 0 : text.size - MEW_SHORT;
    for (size_t at = 0; at < last; at += MEW_SHORT) put_recased(bytes + at, mew_words_at(text.bytes + at), first);
    put_recased(bytes + last, mew_head(mew_text_slice(text, (int32_t)last, (int32_t)text.size)), first);
    return (mew_string){bytes, text.size};
}

mew_string mew_chars_to_string(mew_chars chars) {
    size_t size = 0;
    for (int32_t i = 0; i < chars.count; i++) size += (size_t)mew_char_size(chars.items[i]);
    char *bytes = mew_allocate_text(size), *end = bytes;
    for (int32_t i = 0; i < chars.count; i++) end = mew_put_char(end, chars.items[i]);
    return (mew_string){bytes, size};
}
