using System;
using System.Collections.Generic;
using System.Linq;

var dice = new Dice();
var aisles = dice.Words(8);
var catalogue = new Dictionary<string, Product>();
for (int number = 0; number < 500; number++) catalogue[$"P{number}"] = new($"P{number}", aisles[dice.Below(8)], 50 + dice.Below(900));
var offers = new List<Offer>();
for (int i = 0; i < aisles.Length; i++) {
    offers.Add(PercentOff(aisles[i], 2000 + 500 * i, 5 + i));
    offers.Add(ThreeForTwo($"P{i * 3}"));
}
var given = new Dictionary<string, long>();
long takings = 0;
for (int customer = 0; customer < 500000; customer++) {
    var basket = new List<Line>();
    for (int i = 1 + dice.Below(15); i > 0; i--) {
        if (catalogue.TryGetValue($"P{dice.Skewed(520)}", out var product)) basket.Add(new(product, 1 + dice.Skewed(6)));
    }
    takings += basket.Sum(line => line.Cents);
    var (best, discount) = offers.Where(offer => offer.Applies(basket)).Select(offer => (offer, offer.Discount(basket))).DefaultIfEmpty().MaxBy(pair => pair.Item2);
    if (best != null) {
        takings -= discount;
        given[best.Name] = given.GetValueOrDefault(best.Name) + discount;
    }
}
foreach (var offer in offers) Console.WriteLine($"{offer.Name}: {given.GetValueOrDefault(offer.Name)}");
Console.WriteLine(takings);

static int SpentIn(List<Line> basket, string aisle) => basket.Where(line => line.Product.Aisle == aisle).Sum(line => line.Cents);

static Offer PercentOff(string aisle, int least, int percent) =>
    new($"{percent}% off {aisle}", basket => SpentIn(basket, aisle) >= least, basket => SpentIn(basket, aisle) * percent / 100);

static Offer ThreeForTwo(string code) => new(
    $"3 for 2 on {code}",
    basket => basket.Any(line => line.Product.Code == code && line.Count >= 3),
    basket => basket.Where(line => line.Product.Code == code).Sum(line => line.Count / 3 * line.Product.Cents));

record Product(string Code, string Aisle, int Cents);
record Line(Product Product, int Count) { public int Cents => Product.Cents * Count; }
record Offer(string Name, Func<List<Line>, bool> Applies, Func<List<Line>, int> Discount);
