// Waiting, and TCP. Node's sockets need an event loop, which the program's thread never gets back to. So another thread
// has them, and answers each call at once.

let network = null;

let events_count = 0;

function events_new() { return { number: events_count++, tickets: [], seen: 0 }; }

function events_post(events, ticket) { events.tickets.push(ticket); }

function events_wait(events, ms, array) {
  if (!events.tickets.length) {
    output.flush();
    if (!network && ms < 0) fail("The program waits for another thread, and WebAssembly has only one", 0);
    if (!network) host.wait(ms);
    else Atomics.wait(network.counts, 1, events.seen, ms < 0 ? Infinity : ms);
  }
  if (network && events.seen != Atomics.load(network.counts, 1)) {
    events.seen = Atomics.load(network.counts, 1);
    events.tickets = events.tickets.concat(ask("tickets", events.number));
  }
  const taken = events.tickets.splice(0, wasm.numbers_count(array));
  taken.forEach((ticket, at) => wasm.numbers_set(array, at, ticket));
  return taken.length;
}

function ask(...question) {
  const { port, counts, threads } = network, answered = Atomics.load(counts, 0);
  port.postMessage(question);
  while (Atomics.load(counts, 0) == answered) Atomics.wait(counts, 0, answered);
  const { result, message, code } = threads.receiveMessageOnPort(port).message;
  if (message !== undefined) throw Object.assign(new Error(message), { code });
  return result;
}

function start_network() {
  if (network) return;
  host.module("net");
  const threads = host.module("worker_threads"), { port1, port2 } = new threads.MessageChannel();
  const counts = new Int32Array(new SharedArrayBuffer(8)); // Of answers, and of tickets.
  new threads.Worker(`(${serve_sockets})()`,
    { eval: true, workerData: { port: port2, counts }, transferList: [port2] });
  network = { port: port1, counts, threads };
}

// All of the other thread.
function serve_sockets() {
  const net = require("net"), { port, counts } = require("worker_threads").workerData;
  const MUST_WAIT = -2, all = new Map(), tickets = [];
  let opened = 0;
  const count = (which) => { Atomics.add(counts, which, 1); Atomics.notify(counts, which); };
  const add = (socket, events, ticket) => {
    const wake = () => { (tickets[events] ??= new Set()).add(ticket); count(1); };
    const entry = { socket, wake, error: null, waiting: [], rest: null, sent: 0 };
    socket.on("error", (error) => { entry.error = error; });
    socket.on("connection", (accepted) => entry.waiting.push(accepted.on("error", () => {})));
    for (const name of ["error", "connect", "connection", "readable", "end", "close"]) socket.on(name, wake);
    all.set(++opened, entry);
    return opened;
  };
  const well = (number) => {
    const entry = all.get(number), error = entry.error ?? entry.socket.errored;
    if (error) throw error;
    return entry;
  };
  const answers = {
    tickets: (events) => { const come = [...(tickets[events] ?? [])]; tickets[events]?.clear(); return come; },
    addresses: async (name) => (await require("dns").promises.lookup(name, { all: true })).map((each) => each.address),
    open: async (address, port, listens, events, ticket) => {
      const options = { host: address, port, allowHalfOpen: true, noDelay: true };
      if (!listens) return add(net.connect(options), events, ticket);
      const server = net.createServer({ ...options, pauseOnConnect: true }).listen({ ...options, backlog: 4096 });
      await require("events").once(server, "listening");
      return add(server, events, ticket);
    },
    port: (number) => all.get(number).socket.address().port,
    connected: (number) => well(number).socket.connecting ? MUST_WAIT : 0,
    accept: (number, events, ticket) =>
      well(number).waiting.length ? add(well(number).waiting.shift(), events, ticket) : null,
    receive: (number, most) => {
      const entry = all.get(number), bytes = entry.rest ?? entry.socket.read();
      if (!bytes) return well(number).socket.readableEnded ? new Uint8Array(0) : null;
      entry.rest = bytes.length > most ? bytes.subarray(most) : null;
      return new Uint8Array(bytes.subarray(0, most));
    },
    // Bytes count as sent only once the system has them, since the program may then end.
    send: (number, bytes) => {
      const entry = well(number), { socket } = entry;
      if (!entry.sent) socket.write(bytes, () => { if (entry.sent) entry.wake(); });
      entry.sent ||= bytes.length;
      if (well(number).socket.writableLength) return MUST_WAIT;
      const { sent } = entry;
      entry.sent = 0;
      return sent;
    },
    close: (number) => {
      const { socket, waiting } = all.get(number);
      all.delete(number);
      for (const each of waiting) each.destroy();
      socket.close ? socket.close() : socket.destroy();
    },
  };
  port.on("message", async ([name, ...given]) => {
    try {
      port.postMessage({ result: await answers[name](...given) });
    } catch ({ message, code }) {
      port.postMessage({ message, code });
    }
    count(0);
  });
}

function host_addresses(name) { return attempt(null, () => (start_network(), to_strings(ask("addresses", name)))); }

function socket_open(address, port, listens, events, ticket) {
  output.flush();
  return attempt(null, () => (start_network(), ask("open", address, port, listens, events.number, ticket)));
}

function socket_port(socket) { return ask("port", socket); }

function socket_connected(socket) { return attempt(-1, () => ask("connected", socket)); }

function socket_accept(listener, events, ticket) {
  return attempt(null, () => ask("accept", listener, events.number, ticket));
}

function socket_receive(socket, array, start, count) {
  return attempt(-1, () => {
    const bytes = ask("receive", socket, count);
    if (bytes) to_bytes(bytes, array, start);
    return bytes?.length ?? -2;
  });
}

function socket_send(socket, array, start, count) {
  return attempt(-1, () => ask("send", socket, from_bytes(array, start, Math.min(count, 1 << 18))));
}

function socket_close(socket) { ask("close", socket); }
