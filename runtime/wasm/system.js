// Input, files and processes. Where the host has none, `host.module` throws, and that is the error.

let last_failure = null;

function attempt(otherwise, action) {
  try {
    const result = action();
    last_failure = null;
    return result;
  } catch (error) {
    if (error instanceof Ending || (error instanceof RangeError && !error.code)) throw error;
    last_failure = error;
    return otherwise;
  }
}

function refuse(code) { throw Object.assign(new Error(code), { code }); }

// In the order of `Cause` in std/causes.mew, from its third case on.
const causes = `ENOENT EACCES,EPERM EEXIST ENOTDIR EISDIR ENOTEMPTY EFBIG ENOSPC,EDQUOT EROFS ENAMETOOLONG ELOOP
  EMFILE,ENFILE EIO E2BIG ENOEXEC EBUSY,ETXTBSY EXDEV EILSEQ ECONNREFUSED ECONNRESET,ECONNABORTED,EPIPE
  ENETUNREACH,EHOSTUNREACH ETIMEDOUT EADDRINUSE EADDRNOTAVAIL ENOTFOUND,EAI_AGAIN`.split(/\s+/);

function last_error() {
  return last_failure ? 2 + causes.findIndex((each) => each.split(",").includes(last_failure.code)) : 0;
}

function last_error_text() { return last_failure?.message ?? ""; }

function files() { return host.module("fs"); }

function succeeds(action) { return attempt(false, () => (action(), true)); }

function paths_have_drives() { return globalThis.process?.platform == "win32"; }

function path_kind(path) {
  const earlier = last_failure;
  const kind = attempt(0, () =>
    !files().statSync(path).isDirectory() ? 1 : files().lstatSync(path).isSymbolicLink() ? 3 : 2);
  last_failure = earlier;
  return kind;
}

function path_size(path) { return attempt(0n, () => files().statSync(path, { bigint: true }).size); }

function path_modified(path) { return attempt(0n, () => files().statSync(path, { bigint: true }).mtimeMs); }

function path_rename(from, to) { return succeeds(() => files().renameSync(from, to)); }

function path_remove(path) {
  return succeeds(() => files().lstatSync(path).isDirectory() ? files().rmdirSync(path) : files().unlinkSync(path));
}

function directory_create(path) { return succeeds(() => files().mkdirSync(path)); }

function directory_names(path) { return attempt(null, () => to_strings(files().readdirSync(path))); }

function paths_are_same(a, b) {
  return attempt(false, () => {
    const [first, second] = [a, b].map((path) => files().statSync(path, { bigint: true }));
    return first.dev === second.dev && first.ino === second.ino;
  });
}

function file_copy(from, to) {
  output.flush();
  return succeeds(() => files().copyFileSync(from, to));
}

// A directory could be opened for reading, and would fail only later.
function open_file(path, flags) {
  output.flush();
  const file = files().openSync(path, flags);
  if (!files().fstatSync(file).isDirectory()) return file;
  files().closeSync(file);
  refuse("EISDIR");
}

class Reader {
  constructor(file) {
    this.file = file;
    this.bytes = new Uint8Array(65536);
    this.start = this.end = 0;
    this.has_met_feed = false;
  }
  // Says whether there was more.
  read_more() {
    const size = this.end - this.start;
    if (size == this.bytes.length) {
      if (size >= 2 ** 30) refuse("EFBIG");
      const larger = new Uint8Array(size * 2);
      larger.set(this.bytes);
      this.bytes = larger;
    } else if (this.start) this.bytes.copyWithin(0, this.start, this.end);
    this.start = 0;
    this.end = size;
    output.flush();
    this.end += retry(() => host.read(this.file, this.bytes.subarray(size)));
    return this.end > size;
  }
  take(size) { return this.bytes.subarray(this.start, this.start += size); }
  line() {
    let size = 0;
    do {
      const { bytes, start, end } = this;
      while (start + size < end && bytes[start + size] != 10) size++;
      if (start + size < end) {
        this.start += size + 1;
        this.has_met_feed = true;
        return decoder.decode(bytes.subarray(start, start + size - (size > 0 && bytes[start + size - 1] == 13)));
      }
    } while (this.read_more());
    return size ? decoder.decode(this.take(size)) + (this.has_met_feed ? "" : "\n") : null;
  }
}

function file_open(path) { return attempt(null, () => new Reader(open_file(path, "r"))); }

function reader_line(reader) { return attempt(null, () => reader.line()); }

function reader_read(reader, array) {
  return attempt(-1, () => {
    if (reader.start == reader.end) reader.read_more();
    const count = Math.min(reader.end - reader.start, wasm.bytes_count(array));
    to_bytes(reader.take(count), array);
    return count;
  });
}

function reader_rest(reader) {
  return attempt(null, () => {
    while (reader.read_more());
    return to_bytes(reader.take(reader.end - reader.start));
  });
}

function reader_close(reader) { files().closeSync(reader.file); }

let input;

// Only the start of a byte-order mark is a reason to wait for more.
function standard_input() {
  if (!input) {
    input = new Reader(0);
    const comes = (byte, at) => (at < input.end || input.read_more()) && input.bytes[at] == byte;
    if (attempt(false, () => [0xEF, 0xBB, 0xBF].every(comes))) input.start = 3;
  }
  return input;
}

function input_line() { return reader_line(standard_input()); }

function input_rest() { return reader_rest(standard_input()); }

const idle_sinks = [];

function file_create(path, append) {
  return attempt(null, () => {
    const file = open_file(path, append ? "a" : "w"), sink = idle_sinks.pop() ?? new Sink();
    sink.state[0] = file;
    sink.error = null;
    open_sinks.add(sink);
    return sink;
  });
}

function writer_text(sink, text) { sink.add(text ?? ""); }

function writer_bytes(sink, array) {
  const bytes = from_bytes(array), size = sink.state[1];
  if (size + bytes.length > sink.bytes.length) return void sink.flush(bytes);
  sink.bytes.set(bytes, size);
  sink.state[1] += bytes.length;
}

function writer_close(sink) {
  sink.flush();
  open_sinks.delete(sink);
  idle_sinks.push(sink);
  return succeeds(() => {
    files().closeSync(sink.state[0]);
    if (sink.error) throw sink.error;
  });
}

// Node would hand a file that Linux cannot start to the shell.
function is_no_program(program) {
  const fs = files(), folders = program.includes("/") ? [null] : (host.env.PATH ?? "").split(":");
  for (const path of folders.map((folder) => folder === null ? program : `${folder || "."}/${program}`)) {
    const start = attempt(null, () => {
      fs.accessSync(path, fs.constants.X_OK);
      const file = open_file(path, "r"), bytes = Buffer.alloc(4);
      fs.readSync(file, bytes);
      fs.closeSync(file);
      return bytes.toString();
    });
    if (start !== null) return /^(?!#!)[\t-~]/.test(start) && !start.startsWith("MZ");
  }
  return false;
}

function process_run(program, words, captured) {
  output.flush();
  return attempt(-1n, () => {
    if (globalThis.process?.platform == "linux" && is_no_program(program)) refuse("ENOEXEC");
    const given = Array.from({ length: wasm.strings_count(words) }, (_, at) => wasm.strings_get(words, at) ?? "");
    const stdio = [0, captured === null ? 1 : "pipe", 2];
    const child = host.module("child_process").spawnSync(program, given, { stdio, maxBuffer: Infinity });
    if (child.error) throw child.error;
    if (captured !== null) wasm.strings_set(captured, 0, decoder.decode(child.stdout));
    return BigInt(child.status ?? 128 + host.module("os").constants.signals[child.signal]);
  });
}
