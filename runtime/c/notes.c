/* The notes that the library keeps on long strings. */
#include "internal.h"

#include <gc/gc.h>
#include <stdatomic.h>

enum { SETS = 64, WAYS = 4, LARGE_TEXT = 1 << 16 };

/* Never changed but by the collector, which clears `hidden_bytes` once the string is dead. */
typedef struct {
    GC_hidden_pointer hidden_bytes;
    size_t size;
    mew_any note;
} kept_note;

static kept_note *_Atomic notes[SETS * WAYS];

static kept_note *_Atomic *set_of(mew_string text) {
    return &notes[((uint32_t)mew_hash_bits((uintptr_t)text.bytes + text.size) >> 16) % SETS * WAYS];
}

static bool is_about(const kept_note *kept, mew_string text) {
    return kept && kept->hidden_bytes == GC_HIDE_POINTER(text.bytes) && kept->size == text.size;
}

/* What it would cost to lose it. */
static size_t worth(const kept_note *kept) { return kept && kept->hidden_bytes ? kept->size : 0; }

mew_any mew_text_note(mew_string text) {
    kept_note *_Atomic *set = set_of(text);
    for (int way = 0; way < WAYS; way++) {
        const kept_note *kept = set[way];
        if (is_about(kept, text)) return kept->note;
    }
    return (mew_any){0};
}

void mew_text_keep_note(mew_string text, mew_any note) {
    kept_note *made = mew_allocate(sizeof *made, MEW_POINTERS);
    *made = (kept_note){GC_HIDE_POINTER(text.bytes), text.size, note};
    static atomic_bool is_rooted;
    if (!is_rooted) {
        GC_add_roots((void *)notes, (void *)(notes + SETS * WAYS));
        is_rooted = true;
    }
    void *object = GC_base((void *)text.bytes); /* A literal has none, and never dies. */
    if (object && GC_general_register_disappearing_link((void **)&made->hidden_bytes, object) != GC_SUCCESS) return;
    /* A large string's note may be large too, so those of dead ones make room for it. */
    for (int i = 0; text.size >= LARGE_TEXT && i < SETS * WAYS; i++)
        if (!worth(notes[i])) notes[i] = NULL;
    kept_note *_Atomic *set = set_of(text);
    int chosen = 0;
    for (int way = 1; way < WAYS && !is_about(set[chosen], text); way++)
        if (is_about(set[way], text) || worth(set[way]) < worth(set[chosen])) chosen = way;
    set[chosen] = made;
}
