using System;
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

class Gift : Priced
{
    public int cents() => 10;
    public string label => "gift";
}
