using System;
using System.Collections.Generic;
using System.Linq;

static long Report(List<Order> orders, int customer, int product)
{
    var own = orders.Where(order => order.Customer == customer).ToList();
    long spent = own.Sum(order => (long)order.Total());
    int buyers = orders.Count(order => order.Has(product));
    int first = own.FirstOrDefault(order => order.Total() > 20000)?.Lines.Count ?? 0;
    return spent + buyers + first;
}

uint seed = 7;
int Next(uint limit)
{
    seed = seed * 1664525 + 1013904223;
    return (int)((seed >> 8) % limit);
}
var orders = new List<Order>();
for (int i = 0; i < 1000; i++)
{
    var order = new Order(Next(10), []);
    int count = 1 + Next(8);
    for (int j = 0; j < count; j++)
        order.Lines.Add(new Line(Next(50), 1 + Next(5), 100 + Next(2000)));
    orders.Add(order);
}
long checksum = 0;
for (int round = 0; round < 15000; round++)
    checksum += Report(orders, round % 10, round % 50);
Console.WriteLine(checksum);

sealed record Line(int Product, int Quantity, int Cents);

sealed record Order(int Customer, List<Line> Lines)
{
    public int Total() => Lines.Sum(line => line.Quantity * line.Cents);

    public bool Has(int product) => Lines.Any(line => line.Product == product);
}
