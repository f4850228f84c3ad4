using System;
using System.Collections.Generic;
using System.Linq;

uint seed = 5;
int Next(uint limit)
{
    seed = seed * 1664525 + 1013904223;
    return (int)((seed >> 8) % limit);
}
long checksum = 0;
for (int round = 0; round < 30; round++)
{
    var runners = new List<Runner>();
    var times = new List<int>();
    for (int id = 0; id < 40000; id++)
    {
        var runner = new Runner(id, 18 + Next(60), 7000 + Next(20000));
        runners.Add(runner);
        times.Add(runner.Seconds);
    }
    var ranked = runners.OrderBy(runner => runner.Age).ThenBy(runner => runner.Seconds).ToArray();
    times.Sort((a, b) => b - a);
    for (int place = 0; place < ranked.Length; place++)
        checksum += ranked[place].Id * (place % 13) + times[place] * (place % 7);
}
Console.WriteLine(checksum);

sealed record Runner(int Id, int Age, int Seconds);
