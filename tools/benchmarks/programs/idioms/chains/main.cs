using System;
using System.Linq;

static long Score(int[] values, int threshold, int weight)
{
    long total = values.Where(v => v > threshold).Select(v => (long)v * weight).Sum();
    int multiples = Enumerable.Range(0, values.Length).Count(i => values[i] % 3 == 0);
    int[] scaled = values.Select(v => v + weight).ToArray();
    int head = scaled.Skip(10).Take(500).Sum();
    int bonus = scaled.Any(v => v < threshold - 990) ? 1 : 0;
    return total + multiples + head + bonus;
}

var values = new int[2000];
uint seed = 1;
for (int i = 0; i < values.Length; i++)
{
    seed = seed * 1664525 + 1013904223;
    values[i] = (int)((seed >> 8) % 1000);
}
long checksum = 0;
for (int round = 0; round < 20000; round++)
    checksum += Score(values, round % 1000, round % 7 + 1);
Console.WriteLine(checksum);
