/* The functions that std/intrinsics.mew declares and describes, each under its name there after mew_. The compiler
   itself supplies the generic ones, those for a lasting or finished buffer, and the checks for null. Part of mew.h. */

/* Strings. Offsets count bytes. */

int32_t mew_text_length(mew_string text) __attribute__((pure));
int32_t mew_text_find(mew_string text, mew_string part, int32_t start) __attribute__((pure));
int32_t mew_text_find_char(mew_string text, mew_char c, int32_t start) __attribute__((pure));
int32_t mew_text_compare(mew_string a, mew_string b) __attribute__((pure));
mew_chars mew_plain_chars(mew_string text);
mew_string mew_ascii_recased(mew_string text, mew_char first);
mew_bytes mew_text_encode(mew_string text);
mew_string mew_text_decode(mew_bytes bytes, int32_t start, int32_t count);
double mew_text_to_f64(mew_string text);
int32_t mew_text_advance(mew_string text, int32_t start, int32_t count) __attribute__((pure));
mew_any mew_text_note(mew_string text);
void mew_text_keep_note(mew_string text, mew_any note);
mew_char mew_wide_char(const char *bytes) __attribute__((pure));

MEW_INLINE int32_t mew_text_size(mew_string text) { return (int32_t)text.size; }

MEW_INLINE mew_char mew_text_char(mew_string text, int32_t offset) {
    uint8_t first = (uint8_t)text.bytes[offset];
    return MEW_RARELY(first >= 0x80) ? mew_wide_char(text.bytes + offset) : first;
}

MEW_INLINE int32_t mew_text_previous(mew_string text, int32_t offset) {
    do offset--;
    while ((text.bytes[offset] & 0xC0) == 0x80);
    return offset;
}

MEW_INLINE int32_t mew_char_size(mew_char c) { return c < 0x80 ? 1 : c < 0x800 ? 2 : c < 0x10000 ? 3 : 4; }

MEW_INLINE mew_string mew_text_slice(mew_string text, int32_t start, int32_t end) {
    return (mew_string){text.bytes + start, (size_t)(end - start)};
}

MEW_INLINE bool mew_text_matches(mew_string text, int32_t offset, mew_string part) {
    return mew_text_equal((mew_string){text.bytes + offset, part.size}, part);
}

/* Text buffers */

typedef struct {
    char *bytes;
    size_t size;
    size_t capacity;
} mew_buffer;

mew_any mew_buffer_new(void);
void mew_buffer_append(mew_any buffer, mew_string text);
void mew_buffer_append_any_char(mew_any buffer, mew_char c);

MEW_INLINE void mew_buffer_append_char(mew_any buffer, mew_char c) {
    mew_buffer *self = buffer.object;
    if (c < 0x80 && self->size < self->capacity) self->bytes[self->size++] = (char)c;
    else mew_buffer_append_any_char(buffer, c);
}

MEW_INLINE void mew_buffer_append_slice(mew_any buffer, mew_string text, int32_t start, int32_t end) {
    mew_buffer_append(buffer, mew_text_slice(text, start, end));
}

/* A buffer only grows, so its text needs no copy. */
MEW_INLINE mew_string mew_buffer_text(mew_any buffer) {
    const mew_buffer *self = buffer.object;
    return (mew_string){self->bytes, self->size};
}

/* The program and its standard streams */

void mew_write(mew_string text);
void mew_write_error(mew_string text);
mew_string mew_input_line(void);
mew_bytes mew_input_rest(void);
MEW_FAILURE void mew_fail(mew_string reason);
_Noreturn void mew_terminate(int32_t code);
mew_strings mew_program_arguments(void);
mew_string mew_environment_variable(mew_string name);

/* Files and processes */

int32_t mew_last_error(void);
mew_string mew_last_error_text(void);
MEW_INLINE bool mew_paths_have_drives(void) { return false; }
int32_t mew_path_kind(mew_string path);
int64_t mew_path_size(mew_string path);
int64_t mew_path_modified(mew_string path);
mew_any mew_file_open(mew_string path);
mew_string mew_reader_line(mew_any reader);
int32_t mew_reader_read(mew_any reader, mew_bytes bytes);
mew_bytes mew_reader_rest(mew_any reader);
void mew_reader_close(mew_any reader);
mew_any mew_file_create(mew_string path, bool append);
void mew_writer_text(mew_any writer, mew_string text);
void mew_writer_bytes(mew_any writer, mew_bytes bytes);
bool mew_writer_close(mew_any writer);
bool mew_paths_are_same(mew_string a, mew_string b);
bool mew_file_copy(mew_string from, mew_string to);
bool mew_path_rename(mew_string from, mew_string to);
bool mew_path_remove(mew_string path);
bool mew_directory_create(mew_string path);
mew_strings mew_directory_names(mew_string path);
int64_t mew_process_run(mew_string program, mew_strings arguments, mew_strings captured);

/* Threads */

int32_t mew_core_count(void);
bool mew_thread_launch(mew_function action);
mew_any mew_contain(mew_function action);
void mew_fail_again(mew_any failure);
mew_any mew_process_value(mew_any offered);
mew_any mew_monitor_new(void);
void mew_monitor_enter(mew_any monitor);
void mew_monitor_leave(mew_any monitor);
void mew_monitor_wait(mew_any monitor);
void mew_monitor_wake(mew_any monitor);

extern MEW_PER_THREAD mew_any mew_own_value;
MEW_INLINE mew_any mew_ambient(void) { return mew_own_value; }
MEW_INLINE void mew_set_ambient(mew_any value) { mew_own_value = value; }

/* Futures */

extern MEW_PER_THREAD mew_any mew_own_queue;
MEW_INLINE mew_any mew_thread_queue(void) { return mew_own_queue; }
void mew_set_thread_queue(mew_any queue);
mew_any mew_catch_failure(mew_function action);

/* Sockets */

mew_any mew_events_new(void);
int32_t mew_events_wait(mew_any events, int32_t ms, mew_integers tickets);
void mew_events_post(mew_any events, int32_t ticket);
mew_strings mew_host_addresses(mew_string host);
mew_any mew_socket_open(mew_string address, int32_t port, bool listens, mew_any events, int32_t ticket);
int32_t mew_socket_port(mew_any socket);
int32_t mew_socket_connected(mew_any socket);
mew_any mew_socket_accept(mew_any listener, mew_any events, int32_t ticket);
int32_t mew_socket_receive(mew_any socket, mew_bytes bytes, int32_t start, int32_t count);
int32_t mew_socket_send(mew_any socket, mew_bytes bytes, int32_t start, int32_t count);
void mew_socket_close(mew_any socket);

/* Time */

int64_t mew_clock_wall_ms(void);
int64_t mew_clock_steady_ns(void);
void mew_clock_sleep(int32_t ms);

/* Mathematics */

#define mew_math_abs __builtin_fabs
#define mew_math_floor __builtin_floor
#define mew_math_ceil __builtin_ceil
#define mew_math_round __builtin_rint
#define mew_math_sqrt __builtin_sqrt

/* A C compiler would work these out itself for constants, and may round differently than the library does. */
double mew_math_pow(double x, double y) __attribute__((const));
double mew_math_exp(double x) __attribute__((const));
double mew_math_log(double x) __attribute__((const));
double mew_math_log2(double x) __attribute__((const));
double mew_math_log10(double x) __attribute__((const));
double mew_math_sin(double x) __attribute__((const));
double mew_math_cos(double x) __attribute__((const));
double mew_math_tan(double x) __attribute__((const));
double mew_math_asin(double x) __attribute__((const));
double mew_math_acos(double x) __attribute__((const));
double mew_math_atan2(double y, double x) __attribute__((const));
