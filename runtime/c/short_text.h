/* Most strings are short, and a loop or a branch on their size is a guess that the processor loses. These read the
   first 16 bytes of any string in one step. */
#ifndef MEW_SHORT_TEXT_H
#define MEW_SHORT_TEXT_H

#include "internal.h"

enum { MEW_SHORT = 16, MEW_SMALLEST_PAGE = 4096 };

#if defined __SANITIZE_ADDRESS__ || defined __SANITIZE_THREAD__
#define MEW_READS_ARE_WATCHED
#elif defined __has_feature
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define MEW_READS_ARE_WATCHED
#endif
#endif

/* The first byte is the lowest. */
typedef struct {
    uint64_t low, high;
} mew_words;

MEW_INLINE mew_words mew_words_at(const void *bytes) {
    mew_words words;
    memcpy(&words, bytes, sizeof words);
    return words;
}

static MEW_APART MEW_COLD mew_words mew_exact_head(mew_string text) {
    mew_words words = {0, 0};
    mew_put_text((char *)&words, (mew_string){text.bytes, text.size < MEW_SHORT ? text.size : MEW_SHORT});
    return words;
}

/* Past the string's end it holds anything. The read stays within the string's own page, so it cannot fault; the byte
   before counts too, as an empty string may lie just past a page. */
MEW_INLINE mew_words mew_loose_head(mew_string text) {
#ifndef MEW_READS_ARE_WATCHED
    if (!MEW_RARELY(((uintptr_t)text.bytes - 1) % MEW_SMALLEST_PAGE >= MEW_SMALLEST_PAGE - MEW_SHORT)) {
        __asm__("" : "+r"(text.bytes)); /* Now the compiler knows nothing of where the object ends. */
        return mew_words_at(text.bytes);
    }
#endif
    return mew_exact_head(text);
}

/* Past the string's end it holds zeroes. */
MEW_INLINE mew_words mew_head(mew_string text) {
    static const uint64_t masks[] = {UINT64_MAX, UINT64_MAX, 0, 0};
    mew_words words = mew_loose_head(text);
    mew_words mask = mew_words_at((const char *)masks + MEW_SHORT - (text.size < MEW_SHORT ? text.size : MEW_SHORT));
    return (mew_words){words.low & mask.low, words.high & mask.high};
}

/* As mew_put_text, where there is room for at least MEW_SHORT bytes. It may write over all of those. */
MEW_INLINE char *mew_put_loosely(char *to, mew_string text) {
    if (text.size > MEW_SHORT) return mew_put_text(to, text);
    mew_words words = mew_loose_head(text);
    memcpy(to, &words, sizeof words);
    return to + text.size;
}

#endif
