using System;
using System.Collections.Generic;
using System.Linq;

var dice = new Dice();
var trie = new Trie();
var words = dice.Words(50000);
var known = new HashSet<string>(words);
foreach (var word in words) trie.Add(word);
int completions = 0, corrections = 0;
for (int query = 0; query < 20000; query++) {
    var word = words[dice.Below(50000)];
    var prefix = word[..Math.Min(3, word.Length)];
    var found = new List<string>();
    trie.Find(prefix + "a")?.Collect(prefix + "a", found);
    completions += found.Count;
    corrections += EditsOf(word + "e").Count(known.Contains);
}
Console.WriteLine($"{completions} {corrections}");

static List<string> EditsOf(string word) {
    var edits = new List<string>();
    for (int i = 0; i < word.Length; i++) {
        string before = word[..i], after = word[(i + 1)..];
        edits.Add(before + after);
        for (char c = 'a'; c <= 'z'; c++) {
            edits.Add(before + c + after);
            edits.Add(before + c + word[i..]);
        }
    }
    return edits;
}

class Trie {
    readonly Dictionary<char, Trie> children = new();
    int uses;

    public void Add(string word) {
        var node = this;
        foreach (char c in word) node = node.children.TryGetValue(c, out var child) ? child : node.children[c] = new Trie();
        node.uses++;
    }

    public Trie Find(string prefix) {
        var node = this;
        foreach (char c in prefix) if (!node.children.TryGetValue(c, out node)) return null;
        return node;
    }

    public void Collect(string prefix, List<string> found) {
        if (uses > 0) found.Add(prefix);
        foreach (var (c, child) in children) child.Collect(prefix + c, found);
    }
}
