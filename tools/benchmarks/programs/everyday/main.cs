using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using System.Text;

int size = int.Parse(args[1]);
Console.WriteLine(args[0] switch
{
    // C# counts UTF-16 units, which finds the same keywords.
    "slices" or "skip" => Lex([Source(size, "ab"), Source(size, "cd")], (text, i, j) => text[i..j]),
    "wide" => Lex([Source(size, "é😀"), Source(size, "😀é")], (text, i, j) => text[i..j]),
    "formats" => Report(size),
    "generic" or "written" => Evaluate(size, Polynomial),
    "max" => CommonLength(size),
    "queue" => Queue(size),
    "sorts" => Rank(size),
    _ => Summarise(size),
});

static string Source(int lines, string name) =>
    string.Concat(Enumerable.Repeat($"let {name} = total + 12 * (count - 7);\n", lines));

static long Lex(string[] texts, Func<string, int, int, string> cut)
{
    var starts = new int[texts.Length];
    long keywords = 0;
    for (int at = 0; at < texts[0].Length; at++)
        for (int which = 0; which < texts.Length; which++)
        {
            var c = cut(texts[which], at, at + 1);
            if (c == " " || c == "\n")
            {
                keywords += cut(texts[which], starts[which], at) == "let" ? 1 : 0;
                starts[which] = at + 1;
            }
        }
    return keywords;
}

static long Report(int rows)
{
    var dice = new Dice();
    var names = "apple fig kiwi banana".Split(' ');
    long length = 0;
    for (int page = 0; page < rows / 50; page++)
    {
        var text = new StringBuilder();
        for (int row = 0; row < 50; row++)
        {
            var price = dice.Below(10_000_000) / 100.0;
            text.Append($"{row:D3} {names[row % 4],-12}{dice.Below(100_000),8:N0}{price,14:N2} {row * page:X8}\n");
        }
        length += text.ToString().Length;
    }
    return length;
}

static T Polynomial<T>(T[] terms, T x) where T : INumber<T>
{
    var value = T.Zero;
    foreach (var term in terms)
    {
        value = value * x + term;
        if (value > T.CreateTruncating(100))
            value = value / T.CreateTruncating(3) - T.One;
    }
    return value;
}

static long Evaluate(int rounds, Func<long[], long, long> f)
{
    var terms = Enumerable.Range(0, 1000).Select(n => (long)(n % 7)).ToArray();
    return Enumerable.Range(0, rounds).Sum(round => f(terms, round % 3));
}

static long CommonLength(int size)
{
    var dice = new Dice();
    var a = Enumerable.Range(0, size).Select(n => dice.Below(4)).ToArray();
    var b = Enumerable.Range(0, size).Select(n => dice.Below(4)).ToArray();
    int[] above = new int[size + 1], row = new int[size + 1];
    for (int i = 0; i < size; i++)
    {
        for (int j = 0; j < size; j++)
            row[j + 1] = a[i] == b[j] ? above[j] + 1 : Math.Max(row[j], above[j + 1]);
        (row, above) = (above, row);
    }
    return above[size];
}

static long Queue(int size)
{
    var dice = new Dice();
    long least = 0;
    for (int round = 0; round < size / 1000; round++)
    {
        var waiting = new Waiting<(int, int)>();
        for (int n = 0; n < 1000; n++)
            waiting.Push((dice.Below(500) - n, n));
        least += waiting.Items[0].Item2;
    }
    return least;
}

static long Rank(int size)
{
    var dice = new Dice();
    long total = 0;
    for (int round = 0; round < size / 20_000; round++)
    {
        var scores = Enumerable.Range(0, 20_000).Select(n => dice.Below(100_000)).ToArray();
        var names = scores.Select(score => $"p{score % 5000}").ToArray();
        total += scores.Order().ToArray()[100] + names.Order(StringComparer.Ordinal).ToArray()[100].Length;
        var ranked = scores.Zip(names).OrderBy(pair => pair.Second, StringComparer.Ordinal).ThenBy(pair => -pair.First);
        total += ranked.ToArray()[100].First;
    }
    return total;
}

static long Summarise(int size)
{
    var dice = new Dice();
    long total = 0;
    for (int round = 0; round < size / 20_000; round++)
    {
        var scores = Enumerable.Range(0, 20_000).Select(n => dice.Below(1000)).ToArray();
        total += scores.ToLookup(score => score % 100)[7].Max() + scores.Distinct().Count();
        total += scores.Zip(scores.Skip(1)).Sum(pair => Math.Abs(pair.First - pair.Second));
        total += scores.Index().MaxBy(pair => pair.Item).Index;
        total += scores.Chunk(8).Sum(chunk => chunk.Min());
    }
    return total;
}

sealed class Dice
{
    uint seed = 5;

    public int Below(uint limit)
    {
        seed = seed * 1664525 + 1013904223;
        return (int)((seed >> 8) % limit);
    }
}

sealed class Waiting<T> where T : IComparable<T>
{
    public readonly List<T> Items = [];

    public void Push(T item)
    {
        int at = Items.Count;
        Items.Add(item);
        for (; at > 0 && item.CompareTo(Items[(at - 1) / 2]) < 0; at = (at - 1) / 2)
            Items[at] = Items[(at - 1) / 2];
        Items[at] = item;
    }
}
