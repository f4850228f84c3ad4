// The loader of a program. Comments are left out of it, and the parts that the program uses are put in.
const address = new URL(".//* NAME */", import.meta.url);
const node = globalThis.process?.versions?.node && (await import("node:module")).createRequire(address);

function instantiate(host) {
"use strict";
let wasm;
/* PARTS */
return async (bytes) => {
  imports.text = new Proxy({}, { get: (_, name) => name });
  wasm = (await WebAssembly.instantiate(bytes, imports, { builtins: ["js-string"] })).instance.exports;
  return run_main();
};
}

/** Runs the program without files or processes, and gives its exit code. */
export async function run(options = {}) {
  const lines = (log) => (text) => log(text.replace(/\n$/, ""));
  const { args = [], env = {}, input = "", output = lines(console.log), error = lines(console.error) } = options;
  const bytes = node ? node("fs").readFileSync(address) : await (await fetch(address)).arrayBuffer();
  let unread = new TextEncoder().encode(input);
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  return instantiate({
    args, env,
    module: (name) => { throw new Error(`this host has no ${{ fs: "files", net: "sockets" }[name] ?? "processes"}`); },
    memory: () => new ArrayBuffer(SINK),
    write: (file, bytes) => {
      (file == 1 ? output : error)(decoder.decode(bytes, { stream: true }));
      return bytes.length;
    },
    read: (file, bytes) => {
      const piece = unread.subarray(0, bytes.length);
      bytes.set(piece);
      unread = unread.subarray(piece.length);
      return piece.length;
    },
    wait: (ms) => { for (const end = performance.now() + ms; performance.now() < end;); },
  })(bytes);
}

// Each buffer of output starts with three numbers: its file, how much it holds, and whether a thread is writing it out.
const SINK = 65548;

// The program runs on a thread with a deep stack, and this one writes what is buffered if that is cut short.
function supervise() {
  const { Worker } = node("worker_threads"), fs = node("fs"), sinks = [], megabytes = node("os").totalmem() / 2 ** 20;
  const resourceLimits = { stackSizeMb: 256, maxYoungGenerationSizeMb: 192, maxOldGenerationSizeMb: megabytes };
  const worker = new Worker(`(${work})(${instantiate}, ${SINK})`, {
    eval: true, workerData: fs.readFileSync(address), argv: process.argv.slice(2), resourceLimits,
    stdout: true, stderr: true,
  });
  const save = async (memory) => {
    const state = new Int32Array(memory, 0, 3);
    while (Atomics.compareExchange(state, 2, 0, 1)) await new Promise((go) => setTimeout(go, 1));
    await new Promise((go) => fs.writeFile(state[0], new Uint8Array(memory, 12, Atomics.load(state, 1)), go));
  };
  const end = (signal) => {
    const die = () => { process.removeAllListeners(signal); process.kill(process.pid, signal); };
    setTimeout(die, 1000);
    Promise.all(sinks.map(save)).then(die);
  };
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(signal, end);
  worker.on("message", (message) => typeof message == "number" ? process.exit(message) : sinks.push(message));
  worker.on("error", async (error) => {
    await Promise.all(sinks.map(save));
    fs.writeSync(2, `Unhandled error: ${error.code == "ERR_WORKER_OUT_OF_MEMORY" ? "Out of memory" : error.stack}\n`);
    process.exit(1);
  });
}

// It starts sooner from this text than from a module.
async function work(instantiate, SINK) {
  const { parentPort, workerData } = require("worker_threads"), fs = require("fs");
  const never = new Int32Array(new SharedArrayBuffer(4));
  parentPort.postMessage(await instantiate({
    args: process.argv.slice(2), env: process.env, module: require, write: fs.writeSync, read: fs.readSync,
    is_terminal: fs.fstatSync(1).isCharacterDevice() && require("tty").isatty(1),
    memory: () => { const memory = new SharedArrayBuffer(SINK); parentPort.postMessage(memory); return memory; },
    wait: (ms) => Atomics.wait(never, 0, 0, ms),
  })(workerData));
}

const script = node && process.argv[1];
if (script && node("fs").existsSync(script) && node("fs").realpathSync(script) == import.meta.filename) supervise();
