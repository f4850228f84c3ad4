// Numbers, strings and arrays.

function remainder(a, b) { return a % b; }

// Where JavaScript's `pow` gives NaN and C's does not.
function math_pow(x, y) { return x == 1 || (x == -1 && Math.abs(y) == Infinity) ? 1 : Math.pow(x, y); }

const math_exp = Math.exp;
const math_log = Math.log;
const math_log2 = Math.log2;
const math_log10 = Math.log10;
const math_sin = Math.sin;
const math_cos = Math.cos;
const math_tan = Math.tan;
const math_asin = Math.asin;
const math_acos = Math.acos;
const math_atan2 = Math.atan2;
const text_to_f64 = parseFloat;

function empty_text() { return ""; }

function text_of_bool(value) { return value ? "true" : "false"; }

function text_of_number(number) { return "" + number; }

// As .NET does: a number with more than `plain_digits` before the point, or three zeroes after it, gets an exponent.
function text_of_float(number, plain_digits) {
  if (number == 0) return Object.is(number, 0) ? "0" : "-0";
  const size = Math.abs(number);
  if (!Number.isFinite(number) || (size >= 1e-4 && size < 10 ** plain_digits)) return "" + number;
  const [digits, exponent] = number.toExponential().split("e");
  return `${digits}E${exponent[0]}${exponent.slice(1).padStart(2, "0")}`;
}

// .NET gives two doubles one digit too few, and every target must print the same.
function text_of_f64(number) {
  if (Math.abs(number) == 2 ** -25) return (number < 0 ? "-" : "") + "2.980232238769531E-08";
  if (Math.abs(number) == 4.1045368012983762e-289) return (number < 0 ? "-" : "") + "4.104536801298376E-289";
  return text_of_float(number, 17);
}

// The fewest digits that read back as the same value, and of those the nearest, or the even one.
function text_of_f32(number) {
  const size = Math.abs(number);
  for (let count = size < 2 ** -126 ? 1 : 6; size > 0 && size < Infinity; count++) {
    const [mantissa, exponent] = size.toExponential(count - 1).split("e"), digits = +mantissa.replace(".", "");
    const scaled = (each) => +`${each}e${exponent - count + 1}`;
    const is_tie = digits % 2 == 1 && scaled(digits - 0.5) == size;
    const near = [is_tie ? digits - 1 : digits, digits, digits + 1].map(scaled);
    const found = near.find((each) => Math.fround(each) == size);
    if (found) return text_of_float(found * Math.sign(number), 9);
  }
  return text_of_float(number, 9);
}

function has_pairs(text) { return /[\ud800-\udbff]/.test(text); }

function text_find(text, part, start) { return text.indexOf(part, start); }

function find_unit(text, unit, start) { return text.indexOf(String.fromCharCode(unit), start); }

// The latest few. A string cannot be held weakly, so these stay alive until others take their place.
const notes = [];

function find_note(text) {
  const at = notes.findIndex((note) => note.text === text), note = notes[at];
  if (note) {
    note.text = text;
    notes.copyWithin(1, 0, at)[0] = note;
  }
  wasm.offer_note(text, note?.object ?? null, note?.type ?? 0);
}

function keep_note(text, object, type) {
  if (notes[0]?.text === text) notes.shift();
  if (notes.unshift({ text, object, type }) > 16) notes.pop();
}

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

let page_bytes;

function page() { return page_bytes ??= new Uint8Array(wasm.memory.buffer); }

function from_bytes(array, start = 0, count = wasm.bytes_count(array)) {
  const bytes = new Uint8Array(count);
  for (let done = 0; done < count; done += page().length) {
    const size = Math.min(count - done, page().length);
    wasm.bytes_export(array, start + done, size);
    bytes.set(page().subarray(0, size), done);
  }
  return bytes;
}

function to_bytes(bytes, array = wasm.bytes_new(bytes.length), start = 0) {
  for (let done = 0; done < bytes.length; done += page().length) {
    const piece = bytes.subarray(done, done + page().length);
    page().set(piece);
    wasm.bytes_import(array, start + done, piece.length);
  }
  return array;
}

function to_strings(texts) {
  const array = wasm.strings_new(texts.length);
  texts.forEach((text, at) => wasm.strings_set(array, at, text));
  return array;
}

function text_encode(text) { return to_bytes(encoder.encode(text)); }

function text_decode(array, start, count) { return decoder.decode(from_bytes(array, start, count)); }

// A host that has the `wasm:js-string` builtins never calls these.

function string_length(text) { return text.length; }
function string_charCodeAt(text, at) { return text.charCodeAt(at); }
function string_codePointAt(text, at) { return text.codePointAt(at); }
function string_fromCodePoint(code) { return String.fromCodePoint(code); }
function string_equals(a, b) { return a === b; }
function string_concat(a, b) { return a + b; }
function string_substring(text, start, end) { return text.substring(start, end); }

function string_fromCharCodeArray(units, start, end) {
  let text = "";
  while (start < end) {
    const piece = [];
    while (start < end && piece.length < 4096) piece.push(wasm.units_get(units, start++));
    text += String.fromCharCode(...piece);
  }
  return text;
}

function string_intoCharCodeArray(text, units, start) {
  for (let at = 0; at < text.length; at++) wasm.units_set(units, start + at, text.charCodeAt(at));
  return text.length;
}
