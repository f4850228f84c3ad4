using System;
using System.Collections.Generic;

var walker = new Walker();
var visits = new Dictionary<(int, int), int>();
var at = (0, 0);
int seed = 1;
for (int i = 0; i < 20_000_000; i++)
{
    seed = seed * 1103515245 + 12345;
    at = walker.Step(at, seed >> 16 & 32767);
    visits[at] = visits.GetValueOrDefault(at) + 1;
}
long total = 0;
foreach (var ((x, y), count) in visits) total += (x - y) * count;
Console.WriteLine($"{at} {visits.Count} {total} {walker.Turns}");

sealed class Walker
{
    public int Depth, Turns;

    public (int, int) Step((int, int) at, int roll)
    {
        Depth++;
        try
        {
            var (x, y) = at;
            if (roll % 61 == 0) return (y, x);
            try
            {
                return ((roll & 1) == 0, (roll & 2) == 0) switch
                {
                    (true, true) => ((x + 1) & 127, y),
                    (true, false) => ((x + 127) & 127, y),
                    (false, true) => (x, (y + 1) & 127),
                    (false, false) => (x, (y + 127) & 127),
                };
            }
            finally { Turns += Depth; }
        }
        finally { Depth--; }
    }
}
