using System;

static double[][] Matrix(int n, int step)
{
    var rows = new double[n][];
    for (int i = 0; i < n; i++)
    {
        rows[i] = new double[n];
        for (int j = 0; j < n; j++)
            rows[i][j] = (i * step + j) % 17 / 4.0;
    }
    return rows;
}

static double[][] Multiply(double[][] a, double[][] b)
{
    int n = a.Length;
    var product = new double[n][];
    for (int i = 0; i < n; i++)
    {
        var row = new double[n];
        for (int k = 0; k < n; k++)
        {
            double factor = a[i][k];
            var other = b[k];
            for (int j = 0; j < n; j++)
                row[j] += factor * other[j];
        }
        product[i] = row;
    }
    return product;
}

double trace = 0;
for (int round = 0; round < 20; round++)
{
    var product = Multiply(Matrix(280 + round, round + 1), Matrix(280 + round, 3));
    for (int i = 0; i < product.Length; i++)
        trace += product[i][i];
}
Console.WriteLine((long)trace);
