using System;
using System.Collections.Generic;
using System.Linq;
using System.Text;

var source = MakeSource(new Dice());
var keywords = new HashSet<string>("let if return while fn else".Split(' '));
var uses = new Dictionary<string, int>();
long sum = 0;
for (int round = 0; round < 80; round++) {
    foreach (var token in Tokenize(source, keywords)) {
        switch (token.Kind) {
            case Kind.Name: uses[token.Text] = uses.GetValueOrDefault(token.Text) + 1; break;
            case Kind.Keyword or Kind.Text: sum += token.Text.Length; break;
            default: sum += token.Value; break;
        }
    }
}
Console.WriteLine($"{uses.Count} {uses.Values.Max()} {sum}");

static string MakeSource(Dice dice) {
    var names = dice.Words(800);
    var source = new StringBuilder();
    for (int line = 0; line < 12000; line++) {
        string a = names[dice.Skewed(800)], b = names[dice.Skewed(800)];
        source.Append(dice.Below(4) switch {
            0 => $"let {a} = {b} * {dice.Below(1000)};\n",
            1 => $"if {a} < {b} {{ return \"{a} {b}\"; }}\n",
            2 => $"    while {a}({b}, 1) {{ }} # {b} {a}\n",
            _ => $"fn {a}_{b}(x, y);\n",
        });
    }
    return source.ToString();
}

static List<Token> Tokenize(string source, HashSet<string> keywords) {
    var tokens = new List<Token>();
    int at = 0;
    while (at < source.Length) {
        int start = at;
        char c = source[at++];
        if (char.IsLetter(c)) {
            while (char.IsLetter(source[at]) || source[at] == '_') at++;
            var word = source[start..at];
            tokens.Add(new(keywords.Contains(word) ? Kind.Keyword : Kind.Name, word, 0));
        } else if (char.IsAsciiDigit(c)) {
            while (char.IsAsciiDigit(source[at])) at++;
            tokens.Add(new(Kind.Number, null, int.Parse(source[start..at])));
        } else if (c == '"') {
            while (source[at] != '"') at++;
            tokens.Add(new(Kind.Text, source[(start + 1)..at++], 0));
        } else if (c == '#') {
            while (source[at] != '\n') at++;
        } else if (!char.IsWhiteSpace(c)) {
            tokens.Add(new(Kind.Symbol, null, c));
        }
    }
    return tokens;
}

enum Kind { Keyword, Name, Number, Text, Symbol }
record struct Token(Kind Kind, string Text, int Value);
