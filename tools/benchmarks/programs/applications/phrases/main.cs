using System;
using System.Collections.Generic;
using System.Linq;
using System.Text;

var dice = new Dice();
var vocabulary = dice.Words(600);
Counter words = new(), pairs = new(), runs = new();
for (int page = 0; page < 2500; page++) {
    foreach (var sentence in MakeText().ToLowerInvariant().Split('.')) {
        var previous = "";
        foreach (var word in sentence.Split(' ')) {
            if (word.Length == 0) continue;
            words.Add(word);
            if (previous != "") pairs.Add(previous + " " + word);
            for (int i = 0; i < word.Length - 2; i++) runs.Add(word[i..(i + 3)]);
            previous = word;
        }
    }
}
words.Report("words");
pairs.Report("pairs");
runs.Report("runs");

string MakeText() {
    var text = new StringBuilder();
    for (int i = 0; i < 400; i++) {
        var word = vocabulary[dice.Skewed(dice.Below(vocabulary.Length) + 1)];
        text.Append(dice.Below(10) == 0 ? word.ToUpperInvariant() : word);
        text.Append(dice.Below(8) == 0 ? ". " : " ");
    }
    return text.ToString();
}

class Counter {
    readonly Dictionary<string, int> counts = new();

    public void Add(string key) => counts[key] = counts.GetValueOrDefault(key) + 1;

    public void Report(string title) {
        Console.WriteLine($"{title}: {counts.Count}");
        foreach (var (key, count) in counts.OrderByDescending(e => e.Value).ThenBy(e => e.Key, StringComparer.Ordinal).Take(5))
            Console.WriteLine($"  {key} {count}");
    }
}
