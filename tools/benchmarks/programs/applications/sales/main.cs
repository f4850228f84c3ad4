using System;
using System.Collections.Generic;
using System.Linq;
using System.Text;

var dice = new Dice();
var regions = dice.Words(12);
var products = dice.Words(300);
var totals = new Dictionary<string, Totals>();
int bad = 0;
for (int day = 0; day < 60; day++) {
    foreach (var line in MakeFile().Split('\n', StringSplitOptions.RemoveEmptyEntries)) {
        if (Parse(line) is not Sale sale) { bad++; continue; }
        var key = $"{sale.Region}/{sale.Product}";
        if (!totals.TryGetValue(key, out var sum)) totals[key] = sum = new Totals();
        sum.Sales++;
        sum.Cents += sale.Count * sale.Cents;
        sum.Largest = Math.Max(sum.Largest, sale.Count);
    }
}
var report = new StringBuilder();
foreach (var (key, sum) in totals.OrderBy(entry => entry.Key, StringComparer.Ordinal))
    report.Append($"{key,-20}{sum.Sales,8}{sum.Cents / 100,12}.{sum.Cents % 100:D2}{sum.Largest,4}\n");
Console.WriteLine($"{report}{bad} bad lines");

static Sale Parse(string line) {
    var parts = line.Split(',');
    if (parts.Length != 5) return null;
    var price = parts[4].Split('.');
    if (!int.TryParse(parts[3], out int count) || !int.TryParse(price[0], out int whole) || !int.TryParse(price[1], out int cents)) return null;
    return new Sale(parts[1].Trim(), parts[2].Trim(), count, whole * 100 + cents);
}

string MakeFile() {
    var text = new StringBuilder();
    for (int id = 0; id < 20000; id++) {
        text.Append($"{id}, {regions[dice.Below(12)]}, {products[dice.Skewed(300)]},");
        if (dice.Below(50) == 0) text.Append("many,1.00\n");
        else text.Append($"{1 + dice.Below(20)},{dice.Below(500)}.{dice.Below(100):D2}\n");
    }
    return text.ToString();
}

record Sale(string Region, string Product, int Count, int Cents);
class Totals { public int Sales, Largest; public long Cents; }
