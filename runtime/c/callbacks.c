/* Function values as C function pointers.
 *
 * Each pointer is a few instructions that put the address of a `callback` in the last float register and jump to
 * `enter_callback`. That passes on every other argument register, so it serves any signature of scalars. */
#include "internal.h"

#include <stdio.h>
#include <sys/mman.h>

void *GC_malloc_uncollectable(size_t size);

typedef struct callback {
    mew_function function;
    void *pointer;
    struct callback *next;
} callback;

/* Closures are good only during their call, so calls at one depth of a thread share their callbacks. */
typedef struct call_depth {
    callback *closures;
    struct call_depth *deeper;
} call_depth;

static MEW_PER_THREAD call_depth outermost_depth, *own_depth;

/* It comes back in both result registers. */
typedef struct {
    int64_t integer;
    double real;
} either_result;

typedef either_result any_scalars(void *, int64_t, int64_t, int64_t, int64_t, int64_t, int64_t, double, double, double,
                                  double, double, double, double);

static either_result enter_callback(int64_t a, int64_t b, int64_t c, int64_t d, int64_t e, int64_t f, double g,
                                    double h, double i, double j, double k, double l, double m,
                                    double address) {
    if (!mew_stack_top) {
        /* The collector does not know this thread, so even a failure's report cannot be made here. */
        fputs("Unhandled error: C called back on a thread of its own, which needs --target dotnet\n", stderr);
        _exit(1);
    }
    callback *self;
    memcpy(&self, &address, sizeof self);
    call_depth *depth = own_depth ? own_depth : &outermost_depth;
    if (!depth->deeper && !(depth->deeper = calloc(1, sizeof *depth))) mew_fail(MEW_TEXT("Out of memory"));
    own_depth = depth->deeper;
    mew_function function = self->function;
    either_result result = ((any_scalars *)function.code)(function.captures, a, b, c, d, e, f, g, h, i, j, k, l, m);
    own_depth = depth;
    mew_flush_before_c();
    return result;
}

static callback *new_callback(void) {
#ifndef __x86_64__
    mew_fail(MEW_TEXT("On this processor, a callback from C needs --target dotnet"));
#endif
    mew_allocate(1, MEW_PLAIN); /* The first allocation starts the collector. */
    callback *self = GC_malloc_uncollectable(sizeof *self);
    /* movq xmm7, [rip + 8]; jmp [rip + 10] */
    struct {
        uint8_t code[16];
        callback *self;
        mew_code entry;
    } stub = {{0xF3, 0x0F, 0x7E, 0x3D, 8, 0, 0, 0, 0xFF, 0x25, 10, 0, 0, 0}, self, (mew_code)enter_callback};
    void *page = mmap(NULL, sizeof stub, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (!self || page == MAP_FAILED || mprotect(memcpy(page, &stub, sizeof stub), sizeof stub, PROT_READ | PROT_EXEC))
        mew_fail(MEW_TEXT("The system gave no executable memory for a callback"));
    self->pointer = page;
    return self;
}

static void *lasting_callback(mew_function function) {
    static callback *lasting;
    callback *first = __atomic_load_n(&lasting, __ATOMIC_ACQUIRE);
    for (callback *known = first; known; known = known->next)
        if (known->function.code == function.code) return known->pointer;
    callback *made = new_callback();
    made->function = function;
    made->next = first;
    while (!__atomic_compare_exchange_n(&lasting, &made->next, made, true, __ATOMIC_RELEASE, __ATOMIC_RELAXED))
        continue;
    return made->pointer;
}

void *mew_c_callback(mew_function function, int32_t place) {
    if (!function.code) return NULL;
    if (!function.captures) return lasting_callback(function);
    for (callback **link = &(own_depth ? own_depth : &outermost_depth)->closures;; link = &(*link)->next) {
        if (!*link) *link = new_callback();
        if (place-- == 0) {
            (*link)->function = function;
            return (*link)->pointer;
        }
    }
}
