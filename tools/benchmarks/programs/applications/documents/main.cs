using System;
using System.Collections.Generic;
using System.Linq;
using System.Text;

var dice = new Dice();
var words = dice.Words(2000);
long size = 0, total = 0;
for (int round = 0; round < 12000; round++) {
    var into = new StringBuilder();
    Write(Make(6), into);
    var text = into.ToString() + " ";
    size += text.Length;
    total += Weight(new Parser(text).Value());
}
Console.WriteLine($"{size} {total}");

Value Make(int depth) {
    int kind = dice.Below(depth == 0 ? 3 : 6);
    if (kind < 3) return kind switch { 0 => Nothing.One, 1 => new Number(dice.Below(100000)), _ => new Text(words[dice.Below(words.Length)]) };
    int count = 2 + dice.Below(6);
    if (kind == 3) return new Items(Enumerable.Range(0, count).Select(i => Make(depth - 1)).ToList());
    return new Members(Enumerable.Range(0, count).Select(i => (words[dice.Below(40)], Make(depth - 1))).ToList());
}

static void Write(Value value, StringBuilder into) {
    switch (value) {
        case Nothing: into.Append("null"); break;
        case Number n: into.Append(n.N); break;
        case Text t: into.Append($"\"{t.S}\""); break;
        case Items items:
            into.Append('[');
            foreach (var item in items.All) { Write(item, into); into.Append(", "); }
            into.Append(']');
            break;
        case Members members:
            into.Append('{');
            foreach (var (key, member) in members.All) { into.Append($"\"{key}\": "); Write(member, into); into.Append(", "); }
            into.Append('}');
            break;
    }
}

static long Weight(Value value) => value switch {
    Number n => n.N,
    Text t => t.S.Length,
    Items items => items.All.Sum(Weight),
    Members members => members.All.Sum(member => Weight(member.Item2) + member.Item1.Length),
    _ => 1,
};

abstract record Value;
sealed record Nothing : Value { public static readonly Nothing One = new(); }
sealed record Number(int N) : Value;
sealed record Text(string S) : Value;
sealed record Items(List<Value> All) : Value;
sealed record Members(List<(string, Value)> All) : Value;

class Parser(string text) {
    int at;

    char Peek() {
        while (text[at] is ' ' or ',' or ':') at++;
        return text[at];
    }

    string Quoted() {
        var word = new StringBuilder();
        for (at++; text[at] != '"'; at++) word.Append(text[at]);
        at++;
        return word.ToString();
    }

    public Value Value() {
        char c = Peek();
        if (c == '"') return new Text(Quoted());
        if (char.IsAsciiDigit(c)) {
            int n = 0;
            while (char.IsAsciiDigit(text[at])) n = n * 10 + (text[at++] - '0');
            return new Number(n);
        }
        at++;
        if (c == '[') {
            var items = new List<Value>();
            while (Peek() != ']') items.Add(Value());
            at++;
            return new Items(items);
        }
        if (c == '{') {
            var members = new List<(string, Value)>();
            while (Peek() != '}') members.Add((Quoted(), Value()));
            at++;
            return new Members(members);
        }
        at += 3;
        return c == 'n' ? Nothing.One : throw new FormatException($"unexpected {c} at {at}");
    }
}
