using System;
using System.Collections.Generic;

var dice = new Dice();
var atlas = new Atlas();
for (int x = 0; x < 150; x++) {
    for (int y = 0; y < 150; y++) {
        atlas.Connect($"{x}:{y}", $"{x + 1}:{y}", 1 + dice.Below(20));
        atlas.Connect($"{x}:{y}", $"{x}:{y + 1}", 1 + dice.Below(20));
    }
}
int total = 0;
for (int query = 0; query < 300; query++)
    total += atlas.Distance($"{dice.Below(155)}:{dice.Below(150)}", $"{dice.Below(150)}:{dice.Below(150)}") ?? -1;
Console.WriteLine(total);

record struct Road(Town To, int Length);
class Town(string name, int number) {
    public readonly string Name = name;
    public readonly int Number = number;
    public readonly List<Road> Roads = new();
}

class Atlas {
    readonly Dictionary<string, Town> towns = new();

    Town Town(string name) => towns.TryGetValue(name, out var town) ? town : towns[name] = new Town(name, towns.Count);

    public void Connect(string a, string b, int length) {
        Town from = Town(a), to = Town(b);
        from.Roads.Add(new(to, length));
        to.Roads.Add(new(from, length));
    }

    public int? Distance(string from, string to) {
        if (!towns.TryGetValue(from, out var start) || !towns.TryGetValue(to, out var goal)) return null;
        var best = new Dictionary<int, int> { [start.Number] = 0 };
        var queue = new PriorityQueue<Town, int>();
        queue.Enqueue(start, 0);
        while (queue.TryDequeue(out var town, out int soFar)) {
            if (town == goal) return soFar;
            if (soFar > best[town.Number]) continue;
            foreach (var road in town.Roads) {
                int further = soFar + road.Length;
                if (!best.TryGetValue(road.To.Number, out int known) || further < known) {
                    best[road.To.Number] = further;
                    queue.Enqueue(road.To, further);
                }
            }
        }
        return null;
    }
}
