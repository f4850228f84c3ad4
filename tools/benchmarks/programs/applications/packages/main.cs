using System;
using System.Collections.Generic;
using System.Linq;

var dice = new Dice();
var words = dice.Words(300);
long total = 0;
for (int round = 0; round < 30; round++) {
    var names = Enumerable.Range(0, 10000).Select(i => $"{words[dice.Below(300)]}-{words[dice.Below(300)]}@{i}").ToArray();
    var registry = new Registry();
    for (int i = 0; i < names.Length; i++) {
        var needed = new List<string>();
        for (int j = i < 20 ? 0 : dice.Below(9); j > 0; j--) needed.Add(names[dice.Below(i)]);
        registry.Needs[names[i]] = needed;
    }
    total += registry.InstallOrder().Count;
    for (int query = 0; query < 200; query++) {
        var found = new HashSet<string>();
        registry.Collect(names[dice.Below(10000)], found);
        total += found.Count;
    }
}
Console.WriteLine(total);

class Registry {
    public readonly Dictionary<string, List<string>> Needs = new();

    public List<string> InstallOrder() {
        var waiting = new Dictionary<string, int>();
        var users = new Dictionary<string, List<string>>();
        var ready = new Queue<string>();
        foreach (var (name, needed) in Needs) {
            waiting[name] = needed.Count;
            if (needed.Count == 0) ready.Enqueue(name);
            foreach (var other in needed) {
                if (!users.TryGetValue(other, out var list)) users[other] = list = new();
                list.Add(name);
            }
        }
        var order = new List<string>();
        while (ready.TryDequeue(out var name)) {
            order.Add(name);
            if (!users.TryGetValue(name, out var others)) continue;
            foreach (var user in others) {
                if (--waiting[user] == 0) ready.Enqueue(user);
            }
        }
        return order;
    }

    public void Collect(string name, HashSet<string> found) {
        if (found.Add(name)) foreach (var other in Needs[name]) Collect(other, found);
    }
}
