using System;
using System.Collections.Generic;
using System.Linq;

var dice = new Dice();
int rooms = 0, walks = 0;
for (int cave = 0; cave < 400; cave++) {
    var open = Dig(dice);
    var seen = new HashSet<Point>();
    for (int x = 0; x < 100; x++) {
        for (int y = 0; y < 100; y++) {
            var start = new Point(x, y);
            if (!open.Contains(start) || seen.Contains(start)) continue;
            var steps = Distances(open, start);
            rooms++;
            walks += steps.Values.Max();
            seen.UnionWith(steps.Keys);
        }
    }
}
Console.WriteLine($"{rooms} {walks}");

static HashSet<Point> Dig(Dice dice) {
    var open = new HashSet<Point>();
    for (int x = 0; x < 100; x++)
        for (int y = 0; y < 100; y++)
            if (dice.Below(100) < 62) open.Add(new(x, y));
    return open;
}

static Dictionary<Point, int> Distances(HashSet<Point> open, Point start) {
    var steps = new Dictionary<Point, int> { [start] = 0 };
    var queue = new Queue<Point>();
    queue.Enqueue(start);
    while (queue.TryDequeue(out var point)) {
        foreach (var next in point.Neighbours()) {
            if (open.Contains(next) && !steps.ContainsKey(next)) {
                steps[next] = steps[point] + 1;
                queue.Enqueue(next);
            }
        }
    }
    return steps;
}

readonly record struct Point(int X, int Y) {
    public Point[] Neighbours() => [new(X + 1, Y), new(X - 1, Y), new(X, Y + 1), new(X, Y - 1)];
}
