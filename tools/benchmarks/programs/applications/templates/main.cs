using System;
using System.Collections.Generic;
using System.Text;

var source = "<h1>Dear %name|upper%,</h1>\n<p>%note|html%</p>\n%each items%<li>%what|html%: %price|right%</li>\n%end%<p>%total% %missing%</p>";
var template = Compile(new Queue<string>(source.Split('%')));
var dice = new Dice();
var words = dice.Words(1000);
int size = 0;
for (int customer = 0; customer < 400000; customer++) {
    var data = new Data();
    var items = new List<Data>();
    int total = 0;
    for (int i = 1 + dice.Below(6); i > 0; i--) {
        var item = new Data();
        int price = dice.Below(5000);
        item.Values["what"] = words[dice.Below(1000)];
        item.Values["price"] = price.ToString();
        items.Add(item);
        total += price;
    }
    data.Values["name"] = words[dice.Below(1000)];
    data.Values["note"] = $"{words[dice.Below(1000)]} & {words[dice.Below(1000)]} <3";
    data.Values["total"] = total.ToString();
    data.Lists["items"] = items;
    var into = new StringBuilder();
    Render(template, data, into);
    size += into.ToString().Length;
}
Console.WriteLine(size);

static List<Part> Compile(Queue<string> pieces) {
    var parts = new List<Part>();
    while (pieces.TryDequeue(out var text)) {
        parts.Add(new Text(text));
        if (!pieces.TryDequeue(out var tag) || tag == "end") break;
        var words = tag.Split('|');
        parts.Add(tag.StartsWith("each ", StringComparison.Ordinal) ? new Each(tag[5..], Compile(pieces)) : new Hole(words[0], words[^1]));
    }
    return parts;
}

static void Render(List<Part> parts, Data data, StringBuilder into) {
    foreach (var part in parts) {
        switch (part) {
            case Text text: into.Append(text.Value); break;
            case Hole hole:
                var value = data.Values.GetValueOrDefault(hole.Name, "?");
                into.Append(hole.Filter switch {
                    "upper" => value.ToUpperInvariant(),
                    "right" => value.PadLeft(8),
                    "html" => value.Replace("&", "&amp;").Replace("<", "&lt;"),
                    _ => value,
                });
                break;
            case Each each:
                foreach (var item in data.Lists[each.Name]) Render(each.Body, item, into);
                break;
        }
    }
}

abstract record Part;
sealed record Text(string Value) : Part;
sealed record Hole(string Name, string Filter) : Part;
sealed record Each(string Name, List<Part> Body) : Part;
class Data { public readonly Dictionary<string, string> Values = new(); public readonly Dictionary<string, List<Data>> Lists = new(); }
