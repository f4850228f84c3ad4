// How a program runs, prints and ends. `host` comes from loader.mjs, and `wasm` is what the module exports.

const encoder = new TextEncoder();

// Thrown through the program's frames.
class Ending {
  constructor(code, report = "") { Object.assign(this, { code, report }); }
}

function retry(action) {
  for (;;) {
    try { return action(); } catch (error) { if (error.code != "EAGAIN" && error.code != "EINTR") throw error; }
    host.wait(1);
  }
}

function write_all(file, bytes) {
  for (let done = 0; done < bytes.length;) done += retry(() => host.write(file, bytes.subarray(done)));
}

const open_sinks = new Set();

class Sink {
  constructor() {
    const memory = host.memory();
    this.state = new Int32Array(memory, 0, 3);
    this.bytes = new Uint8Array(memory, 12);
    this.state[0] = 1;
    this.error = null;
  }
  add(text) {
    const { bytes, state } = this;
    let size = state[1], at = 0;
    if (text.length < 32 && size < 65500)
      for (let unit; at < text.length && (unit = text.charCodeAt(at)) < 128; at++) bytes[size++] = unit;
    while (at < text.length) {
      const { read, written } = encoder.encodeInto(text.slice(at), bytes.subarray(size));
      state[1] = size += written;
      if ((at += read) < text.length) size = this.flush();
    }
    state[1] = size;
  }
  flush(more) {
    const { state } = this;
    while (Atomics.compareExchange(state, 2, 0, 1)) host.wait(1000);
    const was_well = !this.error;
    try {
      if (was_well) write_all(state[0], this.bytes.subarray(0, state[1]));
      if (was_well && more) write_all(state[0], more);
    } catch (error) {
      if (error instanceof RangeError) throw error;
      this.error = error;
    } finally {
      state[2] = 0;
    }
    state[1] = 0;
    if (this == output && was_well && this.error) {
      if (this.error.code == "EPIPE") throw new Ending(141);
      fail(`Standard output could not be written: ${this.error.message}`, -1);
    }
    return 0;
  }
}

const output = new Sink();

function write(text) {
  if (text !== null) output.add(text);
  if (host.is_terminal) output.flush();
}

function write_error(text) {
  output.flush();
  try { write_all(2, encoder.encode(text ?? "")); } catch (error) { if (!error.code) throw error; }
}

const frames = [];

function push_frame(name, location) { frames.push(name, location); }

function pop_frame() {
  const location = frames.pop();
  frames.pop();
  return location;
}

// Location 0 is the last one that was set, and -1 is none.
function failure(reason, location) {
  const names = wasm.locations.value.split("/"), wants_frames = (host.env.MEW_BACKTRACE || "0") != "0";
  let report = `Unhandled error: ${reason ?? ""}\n`;
  location ||= wasm.location.value;
  if (wants_frames && frames.length) {
    for (let at = frames.length - 2; at >= 0 && location > 0; location = frames[at + 1], at -= 2)
      report += `  at ${names[location]} in ${names[frames[at]]}\n`;
  } else {
    if (location > 0) report += `  at ${names[location]}\n`;
    if (wants_frames) report += "  (an optimised program keeps no list of frames: compile it with --debug)\n";
  }
  return new Ending(1, report);
}

function fail(reason, location) { throw failure(reason, location); }

function terminate(code) { throw new Ending(code); }

// Hosts tell of their limits only in words.
function ending_of(error) {
  if (error instanceof Ending) return error;
  const is_stack = /call stack|recursion/.test(error.message);
  if (!is_stack && !/too large|string length|allocat|memory/.test(error.message)) throw error;
  return failure(is_stack ? "Stack overflow" : "Out of memory", frames.length ? 0 : -1);
}

function run_main() {
  let ending;
  try { ending = new Ending(wasm.main()); } catch (error) { ending = ending_of(error); }
  for (const sink of open_sinks) {
    sink.flush();
    if (sink.error && !ending.report) ending = failure("A file that was left open could not be written", 0);
  }
  try { output.flush(); } catch (error) { if (!ending.report) ending = ending_of(error); }
  write_error(ending.report);
  return ending.code;
}

function program_arguments() { return to_strings(host.args); }

function environment_variable(name) { return Object.hasOwn(host.env, name) ? host.env[name] : null; }

const identities = new WeakMap();

let identity_count = 0;

function identity(object) {
  if (object === null) return 0;
  if (!identities.has(object)) identities.set(object, ++identity_count);
  return identities.get(object);
}

function clock_wall_ms() { return BigInt(Date.now()); }

function clock_steady_ns() { return BigInt(Math.round(performance.now() * 1e6)); }

function clock_sleep(ms) {
  output.flush();
  for (const end = performance.now() + ms; performance.now() < end;) host.wait(end - performance.now());
}
