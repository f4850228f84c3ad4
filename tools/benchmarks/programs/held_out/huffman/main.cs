using System;
using System.Collections.Generic;
using System.Linq;
using System.Text;

var dice = new Dice();
var words = dice.Words(3000);
int size = 0, intact = 0;
for (int number = 0; number < 600; number++) {
    var text = string.Join(" ", Enumerable.Range(0, 3000).Select(i => words[dice.Skewed(3000)]));
    var tree = TreeOf(text);
    var bytes = Encode(text, tree);
    size += bytes.Count;
    if (Decode(bytes, tree, text.Length) == text) intact++;
}
Console.WriteLine($"{size} {intact}");

static Tree TreeOf(string text) {
    var counts = new Dictionary<char, int>();
    foreach (char c in text) counts[c] = counts.GetValueOrDefault(c) + 1;
    var heap = new PriorityQueue<Tree, (int Weight, int Order)>();
    foreach (var (c, count) in counts) heap.Enqueue(new Leaf(c), (count, c));
    for (int order = 1001; heap.Count > 1; order++) {
        heap.TryDequeue(out var a, out var first);
        heap.TryDequeue(out var b, out var second);
        heap.Enqueue(new Fork(a, b), (first.Weight + second.Weight, order));
    }
    return heap.Dequeue();
}

static void AddCodes(Tree tree, int bits, int length, Dictionary<char, (int, int)> codes) {
    if (tree is Fork fork) {
        AddCodes(fork.Zero, bits, length + 1, codes);
        AddCodes(fork.One, bits | 1 << length, length + 1, codes);
    } else codes[((Leaf)tree).Letter] = (bits, length);
}

static List<byte> Encode(string text, Tree tree) {
    var codes = new Dictionary<char, (int, int)>();
    AddCodes(tree, 0, 0, codes);
    var bytes = new List<byte>();
    int pending = 0, count = 0;
    foreach (char c in text) {
        var (bits, length) = codes[c];
        pending |= bits << count;
        for (count += length; count >= 8; count -= 8) { bytes.Add((byte)pending); pending >>= 8; }
    }
    bytes.Add((byte)pending);
    return bytes;
}

static string Decode(List<byte> bytes, Tree tree, int length) {
    var text = new StringBuilder();
    for (int i = 0, at = 0; i < length; i++) {
        var node = tree;
        for (; node is Fork fork; at++) node = (bytes[at / 8] >> at % 8 & 1) == 0 ? fork.Zero : fork.One;
        text.Append(((Leaf)node).Letter);
    }
    return text.ToString();
}

abstract record Tree;
sealed record Leaf(char Letter) : Tree;
sealed record Fork(Tree Zero, Tree One) : Tree;
