// Colours one line of any stage. They look enough alike for one pattern.

const KEYWORDS = `as async await break case class const continue default defer do else external fail false field fn for goto if impl in
  inline interface internal is let loop match mut namespace new null pub resume return self static struct switch
  true try type union unreachable use void while`.split(/\s+/);

function tokenPattern(keywords) {
  const kinds = {
    comment: /\/\/.*|\/\*.*?\*\/|(?<=\s);\s.*/,
    text: /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.[^']*)'/,
    label: /^\s*[\w.]+:;?$|\bIL_\w+:?/,
    keyword: keywords,
    type: /\b(?:[iuf](?:8|16|32|64)|u?int\d*(?:_t)?|float\d*|double|bool|char|string|any|[A-Z]\w*)\b/,
    number: /(?<![\w.$%#])\d+(?:\.\d)?\w*/,
  };
  return new RegExp(Object.entries(kinds).map(([kind, each]) => `(?<${kind}>${each.source})`).join("|"), "g");
}

const CODE = tokenPattern(new RegExp(`\\b(?:${KEYWORDS.join("|")})\\b`));
const INSTRUCTIONS = tokenPattern(/(?<=^\s+|IL_\w+:\s+)\.?[a-z][\w.]*/);
const PATTERNS = { instruction: INSTRUCTIONS, prose: /(?<label>`[^`]*`)/g }; // for the rows that are not CODE

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

// The line as a `code` element. The characters from `from` up to `to` are marked.
function coloured(line, pattern, from = 0, to = 0) {
  const code = element("code");
  const add = (start, end, kind) => {
    const cuts = [start, Math.min(Math.max(from, start), end), Math.min(Math.max(to, start), end), end];
    for (let i = 0; i < 3; i++) {
      if (cuts[i] < cuts[i + 1]) code.append(element(i === 1 ? "mark" : "span", kind, line.slice(cuts[i], cuts[i + 1])));
    }
  };
  let done = 0;
  for (const token of line.slice(0, 2000).matchAll(pattern)) {
    add(done, token.index);
    done = token.index + token[0].length;
    add(token.index, done, Object.keys(token.groups).find((kind) => token.groups[kind] !== undefined));
  }
  add(done, line.length);
  return code;
}
