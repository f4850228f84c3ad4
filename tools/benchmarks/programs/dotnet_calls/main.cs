using System;
using System.Collections.Generic;
using System.Linq;
using System.Text;
using System.Text.Json.Nodes;

var size = int.Parse(args[1]);
Console.WriteLine(args[0] switch {
    "collections" => Collections(size),
    "interfaces" => Interfaces(size),
    "queries" => Queries(size),
    "spans" => Spans(size),
    "text" => Text(size),
    "delegates" => Delegates(size),
    "walks" => Walks(size),
    _ => Properties(size),
});

static IEnumerable<int> UpTo(int count) => Enumerable.Range(0, count);

static long Collections(int size) {
    var counts = new Dictionary<int, int>();
    var list = new List<int>(UpTo(1000));
    long total = 0;
    for (var round = 0; round < size / 1000; round++) {
        foreach (var n in list) {
            counts.TryGetValue(n * round % 512, out var count);
            counts[n * round % 512] = count + 1;
            total += count;
        }
    }
    return total;
}

static long Interfaces(int size) {
    IReadOnlyList<int> list = UpTo(1000).ToList();
    long total = 0;
    for (var round = 0; round < size / 1000; round++) {
        foreach (var n in list) total += list[n ^ 1] + round;
    }
    return total;
}

static long Queries(int size) {
    var list = UpTo(100).ToList();
    long total = 0;
    for (var i = 0; i < size / 100; i++) {
        var round = i;
        total += list.Where(n => n % 3 != 0).Select(n => n + round).Sum(n => (long)n);
    }
    return total;
}

static long Spans(int size) {
    var numbers = new int[1000];
    long total = 0;
    for (var round = 0; round < size / 1000; round++) {
        var span = numbers.AsSpan(round % 8);
        for (var i = 0; i < span.Length; i++) {
            span[i] += i;
            total += span[i] & 1;
        }
    }
    return total;
}

static long Text(int size) {
    var builder = new StringBuilder();
    long total = 0;
    for (var round = 0; round < size / 100; round++) {
        builder.Clear();
        for (var n = 0; n < 100; n++) builder.Append("item ").Append(n + round).Append(',');
        for (var i = 0; i < 20; i++) total += builder[i];
        total += builder.Length;
    }
    return total;
}

static long Delegates(int size) {
    var list = new List<int>(UpTo(50));
    long total = 0;
    for (var round = 0; round < size; round++) {
        var wanted = round % 64;
        Predicate<int> isWanted = n => n == wanted;
        total += list.FindIndex(isWanted) + (isWanted(7) ? 1 : 0);
        list.ForEach(n => { total += n; });
    }
    return total;
}

static long Walks(int size) {
    var squares = UpTo(500).ToDictionary(n => n, n => n * n);
    var seen = UpTo(500).ToHashSet();
    long total = 0;
    for (var round = 0; round < size / 1000; round++) {
        foreach (var (key, value) in squares) total += value - key;
        foreach (var n in seen) total += n ^ round;
    }
    return total;
}

static long Properties(int size) {
    var nodes = JsonNode.Parse("[[1], [2, 3], []]").AsArray();
    var address = new Uri("http://localhost:8080/");
    long total = 0;
    for (var round = 0; round < size; round++) total += nodes[round % 3].AsArray().Count + address.Port;
    return total;
}
