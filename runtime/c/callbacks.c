/* Function values as C function pointers, by the System V convention for x86-64.
 *
 * Each pointer is two instructions, which put the address of a `callback` in r11 and jump to `mew_callback_entry`. That
 * saves the argument registers. The callback's signature then tells where each argument lies, and an adapter that the
 * compiler has made for the function's type reads them from there. */
#include "internal.h"

#include <sys/mman.h>

void *GC_malloc_uncollectable(size_t size);

enum { INTEGER_REGISTERS = 6, FLOAT_REGISTERS = 8, MOST_WORDS_IN_REGISTERS = 2 };

MEW_ARRAY(callback_places, void *);

typedef struct callback {
    mew_function function, adapter;
    mew_string signature;
    void *pointer;
    struct callback *next;
} callback;

/* Closures are good only during their call, so calls at one depth of a thread share their callbacks. */
typedef struct call_depth {
    callback *closures;
    struct call_depth *deeper;
    struct call_depth *next_spare;
} call_depth;

static MEW_PER_THREAD call_depth *own_depth;
static call_depth *spare_depths; /* From threads that have ended. */
static pthread_mutex_t spare_depths_lock = PTHREAD_MUTEX_INITIALIZER;

/* `mew_callback_entry` knows this layout. */
typedef struct {
    uint64_t integers[INTEGER_REGISTERS], floats[FLOAT_REGISTERS];
    uint64_t integer_results[2], float_results[2];
    uint64_t *stack;
    callback *callback;
} callback_frame;

#ifdef __x86_64__
__asm__(".pushsection .text.mew_callback_entry, \"ax\"\n"
        ".type mew_callback_entry, @function\n"
        "mew_callback_entry: .cfi_startproc\n"
        "sub $168, %rsp; .cfi_adjust_cfa_offset 168\n"
        "mov %rdi, (%rsp); mov %rsi, 8(%rsp); mov %rdx, 16(%rsp); mov %rcx, 24(%rsp); mov %r8, 32(%rsp); mov %r9, 40(%rsp)\n"
        "movq %xmm0, 48(%rsp); movq %xmm1, 56(%rsp); movq %xmm2, 64(%rsp); movq %xmm3, 72(%rsp)\n"
        "movq %xmm4, 80(%rsp); movq %xmm5, 88(%rsp); movq %xmm6, 96(%rsp); movq %xmm7, 104(%rsp)\n"
        "lea 176(%rsp), %rax; mov %rax, 144(%rsp); mov %r11, 152(%rsp)\n"
        "mov %rsp, %rdi; call mew_enter_callback\n"
        "mov 112(%rsp), %rax; mov 120(%rsp), %rdx; movq 128(%rsp), %xmm0; movq 136(%rsp), %xmm1\n"
        "add $168, %rsp; .cfi_adjust_cfa_offset -168\n"
        "ret; .cfi_endproc\n"
        ".popsection");
__attribute__((visibility("hidden"))) void mew_callback_entry(void);
#endif

static call_depth *new_depth(void) {
    pthread_mutex_lock(&spare_depths_lock);
    call_depth *depth = spare_depths;
    if (depth) spare_depths = depth->next_spare;
    pthread_mutex_unlock(&spare_depths_lock);
    if (!depth && !(depth = calloc(1, sizeof *depth))) mew_fail_out_of_memory();
    return depth;
}

void mew_spare_callbacks(void) {
    if (!own_depth) return;
    pthread_mutex_lock(&spare_depths_lock);
    own_depth->next_spare = spare_depths;
    spare_depths = own_depth;
    pthread_mutex_unlock(&spare_depths_lock);
    own_depth = NULL;
}

static call_depth *current_depth(void) { return own_depth ? own_depth : (own_depth = new_depth()); }

static void run_callback(void *given) {
    callback_frame *frame = given;
    callback *self = frame->callback;
    const char *kinds = self->signature.bytes, *end = kinds + self->signature.size, *next = kinds;
    uint64_t *integer = frame->integers, *real = frame->floats, *stack = frame->stack;
    uint64_t result[MOST_WORDS_IN_REGISTERS] = {0}, gathered[INTEGER_REGISTERS + FLOAT_REGISTERS], *spare = gathered;
    void *places[2 + self->signature.size / 2];
    int32_t count = 0;
    places[count++] = &self->function;

    while (*next != ',') next++;
    ptrdiff_t result_words = next++ - kinds;
    /* For a larger result, the caller passes an address, and gets it back. */
    places[count++] = result_words > MOST_WORDS_IN_REGISTERS ? (void *)(uintptr_t)*integer++ : result;
    while (next < end) {
        ptrdiff_t words = 0, floats = 0;
        while (next[words] != ',') floats += next[words++] == 'f';
        if (words > MOST_WORDS_IN_REGISTERS || floats > frame->floats + FLOAT_REGISTERS - real ||
            words - floats > frame->integers + INTEGER_REGISTERS - integer) {
            places[count++] = stack;
            stack += words;
        } else {
            places[count++] = spare;
            for (ptrdiff_t i = 0; i < words; i++) *spare++ = next[i] == 'f' ? *real++ : *integer++;
        }
        next += words + 1;
    }

    call_depth *depth = current_depth();
    own_depth = depth->deeper ? depth->deeper : (depth->deeper = new_depth());
    ((void (*)(void *, callback_places))self->adapter.code)(NULL, (callback_places){places, count});
    own_depth = depth;
    mew_flush_before_c();

    integer = frame->integer_results;
    real = frame->float_results;
    if (result_words > MOST_WORDS_IN_REGISTERS) *integer = frame->integers[0];
    else for (ptrdiff_t i = 0; i < result_words; i++) *(kinds[i] == 'f' ? real++ : integer++) = result[i];
}

__attribute__((used)) void mew_enter_callback(callback_frame *frame) {
    if (MEW_RARELY(!mew_stack_top || mew_is_guest_away)) mew_run_as_guest(run_callback, frame);
    else run_callback(frame);
}

static callback *new_callback(void) {
#ifdef __x86_64__
    mew_expect_threads(); /* By the time C calls on one, it would be too late. */
    callback *self = GC_malloc_uncollectable(sizeof *self);
    /* mov r11, [rip + 9]; jmp [rip + 11] */
    struct {
        uint8_t code[16];
        callback *self;
        mew_code entry;
    } stub = {{0x4C, 0x8B, 0x1D, 9, 0, 0, 0, 0xFF, 0x25, 11, 0, 0, 0}, self, mew_callback_entry};
    void *page = mmap(NULL, sizeof stub, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (!self || page == MAP_FAILED || mprotect(memcpy(page, &stub, sizeof stub), sizeof stub, PROT_READ | PROT_EXEC))
        mew_fail(MEW_TEXT("The system gave no executable memory for a callback"));
    self->pointer = page;
    return self;
#else
    mew_fail(MEW_TEXT("On this processor, a callback from C needs --target dotnet"));
#endif
}

static void *aim(callback *self, mew_function function, mew_function adapter, mew_string signature) {
    self->function = function;
    self->adapter = adapter;
    self->signature = signature;
    return self->pointer;
}

static void *lasting_callback(mew_function function, mew_function adapter, mew_string signature) {
    static callback *lasting;
    callback *first = __atomic_load_n(&lasting, __ATOMIC_ACQUIRE);
    for (callback *known = first; known; known = known->next)
        if (known->function.code == function.code) return known->pointer;
    callback *made = new_callback();
    aim(made, function, adapter, signature);
    made->next = first;
    while (!__atomic_compare_exchange_n(&lasting, &made->next, made, true, __ATOMIC_RELEASE, __ATOMIC_RELAXED))
        continue;
    return made->pointer;
}

void *mew_c_callback(mew_function function, mew_function adapter, mew_string signature, int32_t place) {
    if (!function.code) return NULL;
    if (!function.captures) return lasting_callback(function, adapter, signature);
    for (callback **link = &current_depth()->closures;; link = &(*link)->next) {
        if (!*link) *link = new_callback();
        if (place-- == 0) return aim(*link, function, adapter, signature);
    }
}

void *mew_c_given_string(mew_string text) {
    if (!text.bytes) return NULL;
    char *copy = malloc(text.size + 1);
    if (!copy) mew_fail_out_of_memory();
    *mew_put_text(copy, text) = 0;
    return copy;
}
