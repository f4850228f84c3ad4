using System;
using System.Text;

static string Roman(int n, int[] values, string[] signs)
{
    string text = "";
    for (int i = 0; i < values.Length; i++)
    {
        while (n >= values[i])
        {
            text += signs[i];
            n -= values[i];
        }
    }
    return text;
}

int[] values = [1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1];
string[] signs = ["M", "CM", "D", "CD", "C", "XC", "L", "XL", "X", "IX", "V", "IV", "I"];
long checksum = 0;
for (int round = 0; round < 800; round++)
{
    var table = new StringBuilder();
    for (int n = 1; n < 4000; n++)
    {
        table.Append($"{n + round}={Roman(n, values, signs)}");
        table.Append(n % 10 == 0 ? "\n" : ", ");
    }
    checksum += table.ToString().Length;
}
Console.WriteLine(checksum);
