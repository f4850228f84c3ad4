/* All that generated code sees of the runtime. It includes no library header, so it is quick to compile and leaves a
   program's own names free: every name here starts with mew_ or MEW_. */
#ifndef MEW_H
#define MEW_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A debugger steps over these. */
#define MEW_INLINE static inline __attribute__((always_inline, artificial, unused))
#define MEW_APART __attribute__((noinline))
#define MEW_COLD __attribute__((cold))
#define MEW_FAILURE _Noreturn MEW_COLD
#define MEW_UNREACHABLE __builtin_unreachable()
/* The runtime is always part of the executable, so such a variable costs what a global one does. */
#define MEW_PER_THREAD _Thread_local __attribute__((tls_model("local-exec")))
#define MEW_RARELY(condition) __builtin_expect(!!(condition), 0)

/* Values. In each, all zeroes is null. */

typedef uint8_t mew_unit;
typedef uint32_t mew_char;

/* A view of valid UTF-8 that never changes. It has no terminator, so a slice shares its bytes. */
typedef struct {
    const char *bytes;
    size_t size;
} mew_string;

#define MEW_TEXT(literal) ((mew_string){literal, sizeof literal - 1})

/* A value of `any` or of an interface. The type travels with the reference, so objects need no header. */
typedef struct {
    void *object;
    size_t type;
} mew_any;

MEW_INLINE mew_any mew_erase(void *object, size_t type) { return (mew_any){object, object ? type : 0}; }

/* A function value. `code` takes `captures` and then the arguments. */
typedef void (*mew_code)(void);
typedef struct {
    mew_code code;
    void *captures;
} mew_function;

#define MEW_ARRAY(name, element) \
    typedef struct name {        \
        element *items;          \
        int32_t count;           \
    } name

MEW_ARRAY(mew_bytes, uint8_t);
MEW_ARRAY(mew_integers, int32_t);
MEW_ARRAY(mew_chars, mew_char);
MEW_ARRAY(mew_strings, mew_string);

/* The program */

/* Runs `entry` on a large stack and ends the process with its result. */
_Noreturn void mew_start(int count, char **arguments, int32_t (*entry)(void));

/* Failures. A place is a text such as "main.mew:12". Library code passes MEW_CALLER, which stands for the place that
   the user's code last recorded with MEW_AT. */

extern MEW_PER_THREAD const char *mew_place;
#define MEW_AT(place) (mew_place = (place))
#define MEW_CALLER NULL

MEW_FAILURE void mew_fail_with(mew_string reason, const char *place);
MEW_FAILURE void mew_fail_because(const char *reason, const char *place);
MEW_FAILURE void mew_fail_null(const char *place);
MEW_FAILURE void mew_fail_index(const void *items, const char *place);

#define MEW_CHECK_NULL(pointer, place) \
    if (!(pointer)) mew_fail_null(place)
/* A null array has no elements, so one comparison finds both faults. */
#define MEW_CHECK_INDEX(array, index, place) \
    if ((uint32_t)(index) >= (uint32_t)(array).count) mew_fail_index((array).items, place)

/* A debug build keeps a list of the running functions, each with the place that called it. */
typedef struct mew_frame {
    const struct mew_frame *caller;
    const char *function;
    const char *called_at;
} mew_frame;

extern MEW_PER_THREAD const mew_frame *mew_frames;

MEW_INLINE void mew_leave(const mew_frame *frame) {
    mew_frames = frame->caller;
    mew_place = frame->called_at;
}

#define MEW_FRAME(function)                                                                     \
    const mew_frame mew_own __attribute__((cleanup(mew_leave))) = {mew_frames, function, mew_place}; \
    mew_frames = &mew_own

/* Memory. Small objects come from a thread's free lists, one for each size, which are refilled a block at a time. */

enum { MEW_GRANULE = 16, MEW_SMALL_GRANULES = 24 };
typedef enum { MEW_PLAIN, MEW_POINTERS } mew_content;

typedef struct __attribute__((may_alias)) mew_link {
    struct mew_link *next;
} mew_link;

extern MEW_PER_THREAD mew_link *mew_free_lists[2][MEW_SMALL_GRANULES + 1];
__attribute__((cold, returns_nonnull)) mew_link *mew_refill(size_t granules, mew_content content);
__attribute__((malloc, returns_nonnull)) void *mew_allocate_large(size_t size, mew_content content);

/* `size` is above 0. The bytes are not cleared. */
MEW_INLINE void *mew_allocate(size_t size, mew_content content) {
    size_t granules = (size + MEW_GRANULE - 1) / MEW_GRANULE;
    if (granules > MEW_SMALL_GRANULES) return mew_allocate_large(size, content);
    mew_link *object = mew_free_lists[content][granules];
    if (MEW_RARELY(!object)) object = mew_refill(granules, content);
    mew_free_lists[content][granules] = object->next;
    /* Another thread's collection may walk the list at any moment, so the object leaves it before it is written. */
    __asm__("" : "+r"(object) : "m"(mew_free_lists[content][granules]));
    if (content == MEW_POINTERS) object->next = NULL;
    return object;
}

/* The zeroed elements of a new array. */
__attribute__((malloc, returns_nonnull)) void *mew_new_items(int32_t count, size_t size, mew_content content);

#define MEW_MOVE_ITEMS(...) __builtin_memmove(__VA_ARGS__)

MEW_INLINE void *mew_items(int32_t count, size_t size, mew_content content) {
    bool is_simple = content == MEW_POINTERS && __builtin_constant_p(count) && count > 0;
    return is_simple ? mew_allocate((size_t)count * size, content) : mew_new_items(count, size, content);
}

#define MEW_NEW_ARRAY(type, count, content) ((type){mew_items(count, sizeof *((type *)0)->items, content), count})

/* Conversions that C leaves undefined */

#define MEW_SATURATING(name, type, least, greatest)                                                        \
    MEW_INLINE type name(double x) {                                                                       \
        return x >= (double)(greatest) ? (greatest) : x > (double)(least) ? (type)x : x == x ? (least) : 0; \
    }

MEW_SATURATING(mew_to_i8, int8_t, INT8_MIN, INT8_MAX)
MEW_SATURATING(mew_to_i16, int16_t, INT16_MIN, INT16_MAX)
MEW_SATURATING(mew_to_i32, int32_t, INT32_MIN, INT32_MAX)
MEW_SATURATING(mew_to_i64, int64_t, INT64_MIN, INT64_MAX)
MEW_SATURATING(mew_to_u8, uint8_t, 0, UINT8_MAX)
MEW_SATURATING(mew_to_u16, uint16_t, 0, UINT16_MAX)
MEW_SATURATING(mew_to_u32, uint32_t, 0, UINT32_MAX)
MEW_SATURATING(mew_to_u64, uint64_t, 0, UINT64_MAX)

#define MEW_NAN __builtin_nan("")
#define MEW_INFINITY __builtin_inf()
#define MEW_FMOD __builtin_fmod
#define MEW_FMODF __builtin_fmodf

/* Text. A format holds up to MEW_MAX_HOLES of: %s string, %c char, %b bool, %i int32_t, %l int64_t, %u uint64_t,
   %f float and %d double. */

enum { MEW_MAX_HOLES = 16 };
mew_string mew_format(const char *format, ...);
void mew_print(const char *format, ...);
void mew_append(mew_any buffer, const char *format, ...);
mew_string mew_join(mew_string left, mew_string right);
mew_string mew_chars_to_string(mew_chars chars);

bool mew_same_bytes(const char *a, const char *b, size_t size) __attribute__((pure));

MEW_INLINE bool mew_text_equal(mew_string a, mew_string b) {
    if (a.size != b.size) return false;
    if (a.size == 0) return !a.bytes == !b.bytes;
    if (__builtin_constant_p(a.size)) return __builtin_memcmp(a.bytes, b.bytes, a.size) == 0;
    return a.bytes == b.bytes || (a.bytes[0] == b.bytes[0] && mew_same_bytes(a.bytes, b.bytes, a.size));
}

/* Map keys */

int32_t mew_hash_text(mew_string text) __attribute__((pure));

MEW_INLINE uint64_t mew_function_identity(mew_function f) { return (uintptr_t)f.code ^ (uintptr_t)f.captures; }
MEW_INLINE bool mew_same_function(mew_function a, mew_function b) {
    return a.code == b.code && a.captures == b.captures;
}

MEW_INLINE uint64_t mew_float_bits(double x) {
    union {
        double number;
        uint64_t bits;
    } view = {x};
    return view.bits;
}

/* Calls to C */

typedef struct {
    const char *library;
    const char *symbol;
    mew_code code;
} mew_foreign;

/* Finds the function on first use, and writes out what must precede its own output. */
mew_code mew_enter_foreign(mew_foreign *function);
/* A copy with a terminator, or NULL for null. */
char *mew_c_string(mew_string text);
/* Such copies, and then NULL. */
void *mew_c_strings(mew_strings texts);
mew_string mew_c_text(const void *text);
/* A copy from malloc. */
void *mew_c_given_string(mew_string text);
MEW_INLINE void mew_keep_alive(const void *object) { __asm__ volatile("" : : "g"(object) : "memory"); }
/* A C function that calls it. mewc/closed/nodes.py explains the other arguments. */
void *mew_c_callback(mew_function function, mew_function adapter, mew_string signature, int32_t place);

#include "intrinsics.h"

#endif
