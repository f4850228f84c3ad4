using System;
using System.Collections.Generic;
using System.Linq;

var dice = new Dice();
var teams = dice.Words(20).Select((word, i) => $"{word} {i}").ToArray();
var players = dice.Words(300);
var titles = new Dictionary<string, int>();
int late = 0, best = 0;
for (int season = 0; season < 3000; season++) {
    var matches = new List<Match>();
    foreach (var home in teams)
        foreach (var away in teams.Where(team => team != home)) matches.Add(new(home, away, Goals(), Goals()));
    var table = teams.Select(team => StandingOf(team, matches)).OrderBy(row => (-row.Points, -row.Difference)).ToArray();
    titles[table[0].Team] = titles.GetValueOrDefault(table[0].Team) + 1;
    var all = matches.SelectMany(game => game.Scored.Concat(game.Conceded));
    late += all.Count(goal => goal.Minute >= 80);
    best += all.GroupBy(goal => goal.Player).Max(group => group.Count());
}
foreach (var team in teams) Console.WriteLine($"{team}: {titles.GetValueOrDefault(team)}");
Console.WriteLine($"{late} {best}");

List<Goal> Goals() => Enumerable.Range(0, dice.Skewed(7)).Select(i => new Goal(players[dice.Skewed(300)], dice.Below(90))).ToList();

static Standing StandingOf(string team, List<Match> matches) {
    var margins = matches
        .Where(game => game.Home == team || game.Away == team)
        .Select(game => (game.Scored.Count - game.Conceded.Count) * (game.Home == team ? 1 : -1))
        .ToArray();
    return new(team, margins.Sum(margin => margin > 0 ? 3 : margin == 0 ? 1 : 0), margins.Sum());
}

record Goal(string Player, int Minute);
record Match(string Home, string Away, List<Goal> Scored, List<Goal> Conceded);
record Standing(string Team, int Points, int Difference);
