using System;
using System.Collections.Generic;

var dice = new Dice();
var sections = dice.Words(20);
var pages = new Cache<Page>(10000, path => new Page(path.ToUpperInvariant(), path.Length * 100));
long sent = 0;
for (int request = 0; request < 4000000; request++) {
    var page = pages.Get($"/{sections[dice.Skewed(20)]}/{dice.Skewed(dice.Below(4000) + 1)}");
    sent += page.Size + page.Title.Length;
}
Console.WriteLine($"{pages.Misses} {sent}");

record Page(string Title, int Size);

class Cache<V>(int capacity, Func<string, V> load) {
    readonly Dictionary<string, LinkedListNode<(string Key, V Value)>> links = new();
    readonly LinkedList<(string Key, V Value)> order = new();
    public int Misses;

    public V Get(string key) {
        if (links.TryGetValue(key, out var link)) {
            order.Remove(link);
            order.AddFirst(link);
            return link.Value.Value;
        }
        Misses++;
        if (links.Count == capacity) {
            links.Remove(order.Last.Value.Key);
            order.RemoveLast();
        }
        return (links[key] = order.AddFirst((key, load(key)))).Value.Value;
    }
}
