using System;

static int Fibonacci(int n) => n < 2 ? n : Fibonacci(n - 1) + Fibonacci(n - 2);

static bool IsSafe(int[] columns, int row, int column)
{
    for (int earlier = 0; earlier < row; earlier++)
    {
        int apart = columns[earlier] - column;
        if (apart == 0 || apart == row - earlier || apart == earlier - row)
            return false;
    }
    return true;
}

static int Queens(int[] columns, int row)
{
    if (row == columns.Length)
        return 1;
    int found = 0;
    for (int column = 0; column < columns.Length; column++)
    {
        if (IsSafe(columns, row, column))
        {
            columns[row] = column;
            found += Queens(columns, row + 1);
        }
    }
    return found;
}

Console.WriteLine($"{Fibonacci(39)} {Queens(new int[12], 0)}");
