using System;

static int Sieve(int limit, int[] gaps)
{
    var isComposite = new bool[limit];
    int count = 0, last = 2;
    for (int n = 2; n < limit; n++)
    {
        if (!isComposite[n])
        {
            count++;
            gaps[n - last]++;
            last = n;
            for (int multiple = n * 2; multiple < limit; multiple += n)
                isComposite[multiple] = true;
        }
    }
    return count;
}

var gaps = new int[200];
int total = 0;
for (int round = 0; round < 150; round++)
    total += Sieve(500000 + round, gaps);
Console.WriteLine($"{total} {gaps[2]} {gaps[6]}");
