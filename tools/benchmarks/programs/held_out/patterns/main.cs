using System;
using System.Linq;

var dice = new Dice();
var words = dice.Words(2000);
var lines = Enumerable.Range(0, 40000).Select(i => string.Join(" ", Enumerable.Range(0, 8).Select(j => words[dice.Below(2000)]))).ToArray();
foreach (var pattern in "ab*c,[a-c][d-f]?g .*z,a.*b.*q$,k[a-z]* [a-b]*k,aa?a?b?cd, [m-z][m-z][m-z],e.?e.?e,[a-e]*x".Split(',')) {
    var matcher = Compile(pattern, 0);
    int found = 0;
    for (int round = 0; round < 3; round++) {
        foreach (var line in lines) {
            for (int at = 0; at < line.Length; at++) {
                if (matcher.Matches(line, at)) { found++; break; }
            }
        }
    }
    Console.WriteLine($"{pattern}: {found}");
}

static IMatcher Compile(string pattern, int at) {
    if (at == pattern.Length) return new Done();
    if (pattern[at] == '$') return new End();
    var (low, high, after) = pattern[at] switch {
        '.' => (' ', '~', at + 1),
        '[' => (pattern[at + 1], pattern[at + 3], at + 5),
        var c => (c, c, at + 1),
    };
    char mark = after < pattern.Length ? pattern[after] : ' ';
    var next = Compile(pattern, mark is '*' or '?' ? after + 1 : after);
    if (mark == '*') return new Many(low, high, next);
    var one = new One(low, high, next);
    return mark == '?' ? new Either(one, next) : one;
}

interface IMatcher { bool Matches(string line, int at); }

sealed class Done : IMatcher { public bool Matches(string line, int at) => true; }
sealed class End : IMatcher { public bool Matches(string line, int at) => at == line.Length; }

sealed class One(char low, char high, IMatcher next) : IMatcher {
    public bool Matches(string line, int at) => at < line.Length && line[at] >= low && line[at] <= high && next.Matches(line, at + 1);
}

sealed class Many(char low, char high, IMatcher next) : IMatcher {
    public bool Matches(string line, int at) {
        int end = at;
        while (end < line.Length && line[end] >= low && line[end] <= high) end++;
        for (; end >= at; end--) if (next.Matches(line, end)) return true;
        return false;
    }
}

sealed class Either(IMatcher first, IMatcher second) : IMatcher {
    public bool Matches(string line, int at) => first.Matches(line, at) || second.Matches(line, at);
}
