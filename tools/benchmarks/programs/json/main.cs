using System;
using System.IO;
using System.Text.Json;
using System.Text.Json.Nodes;

static double Weight(JsonNode node) {
    double sum = 0;
    switch (node) {
        case null: return 1;
        case JsonArray items:
            foreach (var item in items) sum += Weight(item);
            return sum;
        case JsonObject members:
            foreach (var member in members) sum += member.Key.Length + Weight(member.Value);
            return sum;
    }
    return node.GetValueKind() switch {
        JsonValueKind.True => 2,
        JsonValueKind.False => 3,
        JsonValueKind.Number => node.GetValue<double>(),
        _ => node.GetValue<string>().Length,
    };
}

var text = File.ReadAllText(args[0]);
double total = 0;
for (int round = int.Parse(args[1]); round > 0; round--) total += Weight(JsonNode.Parse(text));
Console.WriteLine(total);
