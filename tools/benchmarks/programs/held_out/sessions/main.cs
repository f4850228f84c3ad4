using System;
using System.Collections.Generic;
using System.Linq;

var dice = new Dice();
var words = dice.Words(60);
var sessions = new Dictionary<string, Session>();
var endings = new Dictionary<string, int>();
int searches = 0, errors = 0;
for (int i = 0; i < 1000000; i++) {
    int now = i / 12;
    var target = $"/{words[dice.Skewed(60)]}" + (dice.Below(4) == 0 ? $"?q={words[dice.Below(60)]}&page={dice.Below(9)}" : "");
    int status = dice.Below(30) == 0 ? 404 : 200;
    var line = $"{now / 3600:D2}:{now / 60 % 60:D2}:{now % 60:D2} 10.0.{dice.Skewed(40)}.{dice.Below(200)} GET {target} {status}";
    if (Parse(line) is not Request request) continue;
    searches += request.Query.Count(pair => pair.Key == "q");
    if (request.Status >= 400) { errors++; continue; }
    if (!sessions.TryGetValue(request.Visitor, out var session)) sessions[request.Visitor] = session = new Session { Last = request.Second };
    if (request.Second - session.Last > 600) {
        var ending = session.Paths[^1];
        endings[ending] = endings.GetValueOrDefault(ending) + session.Paths.Count;
        session.Paths.Clear();
    }
    session.Last = request.Second;
    session.Paths.Add(request.Path);
}
Console.WriteLine($"{sessions.Count} {searches} {errors} {endings.Count} {endings.Values.Max()}");

static Request Parse(string line) {
    var fields = line.Split(' ');
    var clock = fields[0].Split(':');
    if (!int.TryParse(clock[0], out int hour) || !int.TryParse(clock[1], out int minute) || !int.TryParse(clock[2], out int second)) return null;
    var query = new List<(string, string)>();
    var path = fields[3];
    int mark = path.IndexOf('?');
    if (mark >= 0) {
        foreach (var pair in path[(mark + 1)..].Split('&')) {
            int equals = pair.IndexOf('=');
            if (equals < 0) return null;
            query.Add((pair[..equals], pair[(equals + 1)..]));
        }
        path = path[..mark];
    }
    return int.TryParse(fields[4], out int status) ? new(hour * 3600 + minute * 60 + second, fields[1], path, status, query) : null;
}

record Request(int Second, string Visitor, string Path, int Status, List<(string Key, string Value)> Query);
class Session { public int Last; public readonly List<string> Paths = new(); }
