using System;
using System.Linq;
using System.Text.Json;
using shop;

var pen = new Item("pen", 100);
pen.price += 50;
Console.WriteLine($"{pen.name} {pen.label} {((Priced)pen).cents()} {Item.free("cap").price} {Functions.TAX_PERCENT}");
Console.WriteLine($"{Functions.total()} {Functions.total(0, pen, new Gift())} {21.doubled()}");
Console.WriteLine(new Crate<int>(4).map(n => $"<{n}>").content);

var payment = Payment.card("visa");
Console.WriteLine($"{payment} {payment.is_card(out var kind)} {kind} {payment.Equals(Payment.cash())}");
var offer = Offer.both(Offer.percent(5), Offer.percent(2));
Console.WriteLine($"{Functions.discount(offer)} {offer} {offer.Equals((object)Offer.both(Offer.percent(5), Offer.percent(2)))}");
Console.WriteLine(offer.is_both(out var first, out _) && first.is_percent(out var amount) ? amount : -1);

std.Option<Item> found = Functions.find(1);
Console.WriteLine($"{found.unwrap().name} {Functions.find(2).is_none()} {Functions.sizes().get(0).height}");
Console.WriteLine($"{(int)Functions.initial("😀"):X}");
Grade[] grades = [new(3), new(1)];
Array.Sort(grades);
Console.WriteLine($"{grades[0].stars} {Functions.best("a", "B")} {Functions.best(DateTime.MinValue, DateTime.UnixEpoch).Year} {Functions.halved(uint.MaxValue)}");
try { Functions.halved(1m); } catch (InvalidOperationException error) { Console.WriteLine(error.Message); }
try { Functions.refuse("closed"); } catch (InvalidOperationException error) { Console.WriteLine(error.Message); }

var order = new Order("Ada", std.collections.List<Parcel>.@new(), std.collections.Map<string, int>.@new(), std.Option<string>.none());
order.parcels.add(new Parcel(1, 2.5));
order.add(new[] { 'a', 'b' }.Select(c => $"{c}"));
order.add(Functions.squares(1), count: 7);
order.counts["b"] += 1;
foreach (var entry in order.counts) Console.Write($"{entry.key}={entry.value} ");
Console.WriteLine($"{order.parcels[0].kilos} {Functions.squares(4).Sum()} {Functions.weight(new Parcel[2])} {Functions.weight(order.parcels)}");
Console.WriteLine($"{Offer.percent(1) == Offer.percent(1)} {offer != Offer.percent(1)} {offer == null} {new Parcel(1, double.NaN) == new Parcel(1, double.NaN)}");
Console.WriteLine(payment.Tag switch { Payment.Tags.card => $"{offer.Tag} {found.Tag}", _ => "" });
var json = JsonSerializer.Serialize(order);
Console.WriteLine(json);
var back = JsonSerializer.Deserialize<Order>(json.Replace("null", "\"ring\"").Replace(",\"priority\":3", ""))!;
Console.WriteLine($"{back.customer} {back.parcels[0] == order.parcels[0]} {back.counts} {back.note} {back.priority}");
try { JsonSerializer.Serialize(offer); } catch (NotSupportedException error) { Console.WriteLine(error.Message[..32]); }
var notNull = new System.Reflection.NullabilityInfoContext().Create(typeof(Order).GetField("customer")!).ReadState;
Console.WriteLine($"{notNull} {typeof(Parcel).IsLayoutSequential}");
var (slow, quick) = (Functions.deliver(2), Functions.deliver(1));
Console.WriteLine($"{await slow} {await quick} {await slow}");
try { await Functions.deliver(3); } catch (InvalidOperationException error) { Console.WriteLine(error.Message); }

foreach (var name in Functions.sample(Shelf())) Console.Write(name);

static System.Collections.Generic.IEnumerable<string> Shelf()
{
    try { yield return "pen"; yield return "ink"; } finally { Console.WriteLine(" closed"); }
}

class Gift : Priced
{
    public int cents() => 10;
    public string label => "gift";
}
