using System;

string[] names = ["bolt", "washer", "bracket", "hinge", "spring"];
long balance = 0;
for (int i = 0; i < 500000; i++)
{
    int quantity = i % 97 + 1;
    balance += quantity * 125;
    Console.WriteLine($"{i}: {quantity} x {names[i % names.Length]} at {i % 400 / 4.0}, balance {balance}");
}
