using System;
using System.Collections.Generic;
using System.Linq;

uint seed = 11;
int Next(uint limit)
{
    seed = seed * 1664525 + 1013904223;
    return (int)((seed >> 8) % limit);
}
var words = Enumerable.Range(0, 20000).Select(i => $"word{i * 7919 % 100003}").ToArray();
var counts = new Dictionary<string, int>();
var totals = new Dictionary<int, long>();
var seen = new HashSet<int>();
for (int i = 0; i < 5000000; i++)
{
    string word = words[Next(20000) * Next(1000) / 1000];
    counts[word] = counts.GetValueOrDefault(word) + 1;
    int account = Next(50000) * 31;
    totals[account] = totals.GetValueOrDefault(account) + i;
    if (!seen.Add(account))
        seen.Remove(account);
}
long checksum = 0;
foreach (var entry in totals)
    checksum += entry.Value % 1000;
var commonest = counts.OrderByDescending(entry => entry.Value).ThenBy(entry => entry.Key, StringComparer.Ordinal);
foreach (var entry in commonest.Take(5))
    Console.WriteLine($"{entry.Key} {entry.Value}");
Console.WriteLine($"{counts.Count} {seen.Count} {checksum}");
