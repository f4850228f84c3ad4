using System;

static double Entry(int i, int j) => 1.0 / ((i + j) * (i + j + 1) / 2 + i + 1);

static void Multiply(double[] from, double[] to, bool isTransposed)
{
    for (int i = 0; i < from.Length; i++)
    {
        double sum = 0;
        for (int j = 0; j < from.Length; j++)
            sum += (isTransposed ? Entry(j, i) : Entry(i, j)) * from[j];
        to[i] = sum;
    }
}

int size = 2500;
var u = new double[size];
var v = new double[size];
Array.Fill(u, 1);
for (int round = 0; round < 20; round++)
{
    Multiply(u, v, false);
    Multiply(v, u, true);
}
Console.WriteLine((long)(Math.Pow(u[0], 0.025) * 1e6));
