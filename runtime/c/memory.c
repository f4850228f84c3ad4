/* Allocation, on the Boehm collector. */
#include "internal.h"

#define GC_THREADS
#define GC_NO_THREAD_REDIRECTS
#include <gc/gc.h>
#include <gc/gc_inline.h>
#include <gc/gc_mark.h>
#include <sys/mman.h>

/* In bytes allocated between collections. The collector waits longer still once a few megabytes survive. */
enum { SHORTEST_WAIT = 2 << 20, LONGEST_WAIT = 8 << 20, WAIT_PER_SURVIVOR = 4 };
enum { FIRST_BUFFER_SIZE = 32, HEAP_BLOCK = 4096, HUGE_PAGE = 2 << 20 };

MEW_PER_THREAD mew_link *mew_free_lists[2][MEW_SMALL_GRANULES + 1];
MEW_PER_THREAD struct mew_own_roots mew_own_roots;
struct mew_roots mew_roots;
_Atomic bool mew_is_stopping_threads;
int mew_stopping_signal;

/* Where a thread's own variables are, for a collection on any thread. */
typedef struct known_thread {
    struct known_thread *next;
    mew_link *(*free_lists)[MEW_SMALL_GRANULES + 1];
    struct mew_own_roots *roots;
} known_thread;

static known_thread *known_threads;
static GC_push_other_roots_proc push_stacks;

static bool is_started, is_shared;
static int kinds[2];

/* The collector frees a block in which nothing survives, and then takes longer to find and prepare another than it
   would have to sweep that one. So one unused object holds each block of small objects through the next collection. */
enum { MOST_HELD = LONGEST_WAIT / HEAP_BLOCK, LARGEST_HELD_GRANULES = 12 };
static mew_link *holders[MOST_HELD];
static size_t held_count;

static void hold_block(mew_link **list) {
    mew_link *holder = *list;
    if (held_count == MOST_HELD || !holder->next) return;
    *list = holder->next;
    holder->next = NULL;
    holders[held_count++] = holder;
}

static void before_collecting(void) {
    mew_check_descent(GC_get_bytes_since_gc());
    memset(mew_free_lists, 0, sizeof mew_free_lists);
}

/* A thread that was stopped may be halfway through taking an object, so it keeps its free lists. The collector would
   not follow the links between pointer-free objects. */
static void push_thread_roots(void) {
    for (known_thread *thread = known_threads; thread; thread = thread->next) {
        GC_push_all(thread->roots, thread->roots + 1);
        for (int content = 0; content < 2; content++)
            for (int granules = 1; granules <= MEW_SMALL_GRANULES; granules++)
                for (mew_link *unused = thread->free_lists[content][granules]; unused; unused = unused->next)
                    GC_set_mark_bit(unused);
    }
    for (size_t i = 0; i < held_count; i++) GC_set_mark_bit(holders[i]);
    push_stacks();
}

static MEW_PER_THREAD known_thread this_thread;

static void *add_this_thread(void *unused) {
    this_thread = (known_thread){known_threads, mew_free_lists, &mew_own_roots};
    known_threads = &this_thread;
    return unused;
}

static void *remove_this_thread(void *unused) {
    known_thread **link = &known_threads;
    while (*link != &this_thread) link = &(*link)->next;
    *link = this_thread.next;
    return unused;
}

/* Where little survives, collecting is cheap, and doing it often keeps new objects in the processor's cache. */
static void set_pace(GC_EventType event) {
    if (event != GC_EVENT_RECLAIM_END) return;
    size_t used = GC_get_heap_size() - GC_get_free_bytes(), held = held_count * HEAP_BLOCK;
    size_t wait = used > held ? (used - held) * WAIT_PER_SURVIVOR : 0;
    held_count = 0;
    GC_set_min_bytes_allocd(wait < SHORTEST_WAIT ? SHORTEST_WAIT : wait > LONGEST_WAIT ? LONGEST_WAIT : wait);
}

/* A heap that is larger than the processor can map in small pages asks for huge ones. It grows downwards from the
   collector's first pages. The advice passes over gaps, and does no harm to whatever else lies between. */
static uintptr_t heap_top;

static void advise_huge_pages(GC_word heap_size) {
    uintptr_t bottom = (uintptr_t)GC_least_plausible_heap_addr / HUGE_PAGE * HUGE_PAGE;
    if (heap_size > 2 * HUGE_PAGE && bottom < heap_top) madvise((void *)bottom, heap_top - bottom, MADV_HUGEPAGE);
}

/* Put off until the first allocation, which a small program may never reach. */
static void start_collector(void) {
    struct GC_stack_base stack = {.mem_base = mew_stack_top};
    GC_set_stackbottom(NULL, &stack);
    GC_set_all_interior_pointers(1);
    GC_set_no_dls(1);
    GC_set_warn_proc(GC_ignore_warn_proc);
    GC_set_free_space_divisor(1);
    GC_set_min_bytes_allocd(SHORTEST_WAIT);
    GC_set_on_collection_event(set_pace);
    /* This setting would have it collect in steps, which our free lists cannot bear. Children still inherit it. */
    const char *in_steps = getenv("GC_ENABLE_INCREMENTAL");
    if (in_steps) unsetenv("GC_ENABLE_INCREMENTAL");
    GC_INIT();
    if (in_steps) setenv("GC_ENABLE_INCREMENTAL", in_steps, 1);
    GC_expand_hp(SHORTEST_WAIT);
    heap_top = (uintptr_t)GC_malloc_atomic(1) / HUGE_PAGE * HUGE_PAGE;
    GC_set_on_heap_resize(advise_huge_pages);
    GC_add_roots(&mew_roots, &mew_roots + 1);
    GC_set_start_callback(before_collecting);
    push_stacks = GC_get_push_other_roots();
    GC_set_push_other_roots(push_thread_roots);
    add_this_thread(NULL);
    kinds[MEW_PLAIN] = GC_I_PTRFREE;
    /* The usual kind takes an object's last word for padding, and skips it. */
    kinds[MEW_POINTERS] = (int)GC_new_kind(GC_new_free_list(), GC_DS_LENGTH, 1, 1);
    is_started = true;
}

static void note_stopping(GC_EventType event) {
    if (event == GC_EVENT_PRE_STOP_WORLD) mew_is_stopping_threads = true;
    if (event == GC_EVENT_POST_START_WORLD) mew_is_stopping_threads = false;
}

void mew_share_collector(void) {
    if (!is_started) start_collector();
    /* From now on, each collection has to stop the other threads. */
    is_shared = true;
    held_count = 0;
    GC_set_min_bytes_allocd(LONGEST_WAIT);
    GC_set_on_collection_event(note_stopping);
    GC_allow_register_threads();
    mew_stopping_signal = GC_get_suspend_signal();
}

void mew_join_collector(void) {
    GC_register_my_thread(&(struct GC_stack_base){.mem_base = mew_stack_top});
    if (!this_thread.roots) GC_call_with_alloc_lock(add_this_thread, NULL);
}

void mew_leave_collector(void) { GC_unregister_my_thread(); }

/* Another library's destructor may yet call back on it. */
void mew_forget_thread(void) {
    GC_call_with_alloc_lock(remove_this_thread, NULL);
    this_thread = (known_thread){0};
    mew_own_roots = (struct mew_own_roots){0};
    mew_own_queue = mew_own_value = (mew_any){0};
    memset(mew_free_lists, 0, sizeof mew_free_lists);
}

void mew_rest(void *(*wait)(void *), void *argument) { GC_do_blocking(wait, argument); }

mew_link *mew_refill(size_t granules, mew_content content) {
    if (!is_started) start_collector();
    /* Straight into the list, where the next collection finds them. */
    mew_link **list = &mew_free_lists[content][granules];
    GC_generic_malloc_many(granules * MEW_GRANULE, kinds[content], (void **)list);
    if (!*list) mew_fail_out_of_memory();
    if (granules <= LARGEST_HELD_GRANULES && !is_shared) hold_block(list);
    return *list;
}

void *mew_allocate_large(size_t size, mew_content content) {
    if (!is_started) start_collector();
    void *object = content == MEW_POINTERS ? GC_malloc(size) : GC_malloc_atomic(size);
    if (!object) mew_fail_out_of_memory();
    return object;
}

void *mew_new_items(int32_t count, size_t size, mew_content content) {
    size_t total = (size_t)count * size;
    void *items = mew_allocate(total ? total : 1, content);
    /* The collector clears what may hold pointers. */
    return content == MEW_POINTERS ? items : memset(items, 0, total);
}

void mew_buffer_grow(mew_buffer *buffer, size_t more) {
    size_t needed = buffer->size + more;
    size_t capacity = buffer->size > INT32_MAX / 2 ? INT32_MAX : buffer->size * 2;
    if (capacity < needed) capacity = needed;
    if (capacity < FIRST_BUFFER_SIZE) capacity = FIRST_BUFFER_SIZE;
    char *bytes = mew_allocate_text(capacity);
    mew_put_text(bytes, (mew_string){buffer->bytes, buffer->size});
    buffer->bytes = bytes;
    buffer->capacity = capacity;
}
