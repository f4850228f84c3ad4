using System;
using System.Collections.Generic;
using System.Linq;

var simulation = new Simulation();
simulation.Plan(0, new Arrival());
simulation.Plan(0, new Review());
for (int i = 0; i < 6000000; i++) simulation.Step();
Console.WriteLine($"{simulation.Now} {simulation.Waited} {simulation.Queued} {simulation.Counters[0].Served}");

record Customer(long Arrived, int Needs);
class Counter { public readonly Queue<Customer> Waiting = new(); public bool IsBusy; public int Served; }
abstract record Happening;
sealed record Arrival : Happening;
sealed record Finish(Counter Counter, Customer Customer) : Happening;
sealed record Review : Happening;

class Simulation {
    readonly Dice dice = new();
    readonly PriorityQueue<Happening, (long, int)> events = new();
    public readonly Counter[] Counters = Enumerable.Range(0, 200).Select(i => new Counter()).ToArray();
    public long Now, Waited, Queued;
    int planned;

    public void Plan(int delay, Happening what) => events.Enqueue(what, (Now + delay, ++planned));

    void Serve(Counter counter) {
        counter.IsBusy = counter.Waiting.TryDequeue(out var customer);
        if (counter.IsBusy) Plan(customer.Needs, new Finish(counter, customer));
    }

    public void Step() {
        events.TryDequeue(out var what, out var when);
        Now = when.Item1;
        switch (what) {
            case Arrival:
                Counter a = Counters[dice.Below(Counters.Length)], b = Counters[dice.Below(Counters.Length)];
                var shorter = b.Waiting.Count < a.Waiting.Count ? b : a;
                shorter.Waiting.Enqueue(new Customer(Now, 10 + dice.Below(1700)));
                if (!shorter.IsBusy) Serve(shorter);
                Plan(dice.Below(10), what);
                break;
            case Finish(var counter, var customer):
                counter.Served++;
                Waited += Now - customer.Arrived;
                Serve(counter);
                break;
            case Review:
                Queued += Counters.Sum(counter => counter.Waiting.Count);
                Plan(500, what);
                break;
        }
    }
}
