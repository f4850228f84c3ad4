// Reads a log line by line, and counts its lines, its errors and the lines that are empty.
using System;
using System.IO;

int lines = 0, errors = 0, empty = 0;
foreach (string line in File.ReadLines(args[0]))
{
    lines++;
    if (line.Length == 0) empty++;
    else if (line.StartsWith("ERROR", StringComparison.Ordinal)) errors++;
}
Console.WriteLine($"{lines} {errors} {empty}");
