using System;

static void Step(double[] from, double[] to, int size)
{
    for (int y = 1; y < size - 1; y++)
        for (int x = 1; x < size - 1; x++)
        {
            int at = y * size + x;
            to[at] = from[at] + 0.2 * (from[at - 1] + from[at + 1] + from[at - size] + from[at + size] - 4.0 * from[at]);
        }
}

int size = 200;
var one = new double[size * size];
var other = new double[size * size];
for (int at = 0; at < one.Length; at++)
    one[at] = at % 97;
for (int round = 0; round < 5000; round++)
{
    Step(one, other, size);
    Step(other, one, size);
}
Console.WriteLine((long)(one[size * size / 2 + size / 2] * 1e6));
