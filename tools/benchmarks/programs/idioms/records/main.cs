using System;
using System.Collections.Generic;
using System.Linq;

static (Row, string) Parse(string line)
{
    var parts = line.Split(',');
    if (parts.Length != 3)
        return (null, "three fields");
    if (!int.TryParse(parts[1].Trim(), out int count))
        return (null, "bad count");
    if (!int.TryParse(parts[2].Trim(), out int price))
        return (null, "bad price");
    return (new Row(parts[0], count, price), null);
}

var lines = Enumerable.Range(0, 200000)
    .Select(i => i % 17 == 0 ? $"item{i % 500}, x{i}, 3" : $"item{i % 500}, {i % 90}, {i * 7 % 1000}")
    .ToArray();
int bad = 0;
var totals = new Dictionary<string, long>();
for (int round = 0; round < 12; round++)
{
    foreach (string line in lines)
    {
        var (row, error) = Parse(line);
        if (error != null)
            bad++;
        else
            totals[row.Name] = totals.GetValueOrDefault(row.Name) + row.Count * row.Price;
    }
}
Console.WriteLine($"{bad} {totals.Values.Sum()}");

sealed record Row(string Name, int Count, int Price);
