using System;
using System.Collections.Generic;
using System.Linq;
using System.Text;

var dice = new Dice();
var words = dice.Words(500);
var old = Enumerable.Range(0, 400).Select(i => MakeLine()).ToList();
int size = 0, changes = 0;
for (int revision = 0; revision < 500; revision++) {
    var now = string.Join("\n", old).Split('\n').ToList();
    for (int change = 0; change < 10; change++) {
        now.RemoveAt(dice.Below(now.Count));
        now.Insert(dice.Below(now.Count), MakeLine());
    }
    var patch = new StringBuilder();
    var edits = Diff(old, now);
    for (int number = 0; number < edits.Count; number++) {
        if (edits[number].Mark == ' ') continue;
        patch.Append($"{number}{edits[number].Mark}{edits[number].Line}\n");
        changes++;
    }
    size += patch.ToString().Length;
    old = now;
}
Console.WriteLine($"{changes} {size}");

string MakeLine() => $"    {words[dice.Skewed(50)]} = {words[dice.Below(500)]}({dice.Below(10)});";

static List<(char Mark, string Line)> Diff(List<string> old, List<string> now) {
    var common = new int[old.Count + 1][];
    for (int row = 0; row < common.Length; row++) common[row] = new int[now.Count + 1];
    for (int a = 0; a < old.Count; a++)
        for (int b = 0; b < now.Count; b++)
            common[a + 1][b + 1] = old[a] == now[b] ? common[a][b] + 1 : Math.Max(common[a][b + 1], common[a + 1][b]);
    var edits = new List<(char, string)>();
    int i = old.Count, j = now.Count;
    while (i > 0 || j > 0) {
        if (i > 0 && j > 0 && old[i - 1] == now[j - 1]) { edits.Add((' ', old[--i])); j--; }
        else if (j > 0 && (i == 0 || common[i][j - 1] >= common[i - 1][j])) edits.Add(('+', now[--j]));
        else edits.Add(('-', old[--i]));
    }
    edits.Reverse();
    return edits;
}
