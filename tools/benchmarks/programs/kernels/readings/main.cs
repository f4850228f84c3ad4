using System;

static long Total(int[] readings)
{
    long sum = 0;
    foreach (int reading in readings)
        sum += reading;
    return sum;
}

static int LargestStep(int[] readings)
{
    int largest = 0;
    for (int i = 1; i < readings.Length; i++)
        largest = Math.Max(largest, readings[i] - readings[i - 1]);
    return largest;
}

static int FirstAbove(int[] readings, int limit)
{
    for (int i = 0; i < readings.Length; i++)
        if (readings[i] > limit)
            return i;
    return -1;
}

var readings = new int[50000];
for (int i = 0; i < readings.Length; i++)
    readings[i] = i + i * 7919 % 1000;
long result = 0;
for (int round = 0; round < 8000; round++)
{
    readings[round]++;
    result += Total(readings) + LargestStep(readings) + FirstAbove(readings, round * 7);
}
Console.WriteLine(result);
