using System;
using System.Collections.Generic;
using System.Linq;

static IEnumerable<Person> Aged(IEnumerable<Person> people, int least) => people.Where(p => p.Age >= least);

static double Mean(IEnumerable<double> values)
{
    double sum = 0;
    int count = 0;
    foreach (double value in values)
    {
        sum += value;
        count++;
    }
    return count == 0 ? 0 : sum / count;
}

var people = Enumerable.Range(0, 5000).Select(i => new Person(15 + i * 37 % 50, 1000 + i * 13 % 777, i % 20)).ToList();
double total = 0;
for (int round = 0; round < 600; round++)
{
    for (int team = 0; team < 20; team++)
        total += Mean(Aged(people, 18 + round % 10).Where(p => p.Team == team).Select(p => p.Pay));
    total += people.SelectMany(p => Enumerable.Range(0, p.Team % 4)).Take(9000).Count();
    total += people.FirstOrDefault(p => p.Age == 64 && p.Team == round % 20)?.Pay ?? 0;
    total += Aged(people, 60).OrderByDescending(p => p.Age).ToArray()[0].Team;
}
Console.WriteLine((long)total);

sealed record Person(int Age, double Pay, int Team);
