using System;
using System.Collections.Generic;
using System.Linq;

var dice = new Dice();
var users = dice.Words(100);
var bus = new Bus();
var spent = new Dictionary<string, long>();
int alerts = 0;
long shipped = 0;
bus.Subscribe("order.placed", m => true, m => bus.Publish("payment.due", m.Sender, m.Amount + m.Amount / 5));
bus.Subscribe("order.placed", m => m.Amount > 900, m => bus.Publish("audit", m.Sender, m.Amount));
bus.Subscribe("payment.due", m => m.Amount % 17 != 0, m => {
    spent[m.Sender] = spent.GetValueOrDefault(m.Sender) + m.Amount;
    bus.Publish("order.paid", m.Sender, m.Amount);
});
bus.Subscribe("payment.due", m => m.Amount % 17 == 0, m => bus.Publish("payment.failed", m.Sender, m.Amount));
foreach (int depot in Enumerable.Range(0, 4))
    bus.Subscribe("order.paid", m => m.Amount % 4 == depot, m => shipped += m.Amount * (depot + 1));
bus.Subscribe("audit", m => m.Sender.StartsWith('a'), m => alerts++);
for (int batch = 0; batch < 200000; batch++) {
    for (int i = 0; i < 20; i++) bus.Publish("order.placed", users[dice.Below(100)], dice.Below(1000));
    bus.Drain();
}
Console.WriteLine($"{bus.Delivered} {alerts} {shipped} {spent.Values.Sum()}");

record Message(string Topic, string Sender, int Amount);
record Subscription(Func<Message, bool> Accepts, Action<Message> Handle);

class Bus {
    readonly Dictionary<string, List<Subscription>> topics = new();
    readonly Queue<Message> pending = new();
    public int Delivered;

    public void Subscribe(string topic, Func<Message, bool> accepts, Action<Message> handle) {
        if (!topics.TryGetValue(topic, out var list)) topics[topic] = list = new();
        list.Add(new(accepts, handle));
    }

    public void Publish(string topic, string sender, int amount) => pending.Enqueue(new(topic, sender, amount));

    public void Drain() {
        while (pending.TryDequeue(out var message)) {
            if (!topics.TryGetValue(message.Topic, out var subscriptions)) continue;
            foreach (var subscription in subscriptions) {
                if (subscription.Accepts(message)) { subscription.Handle(message); Delivered++; }
            }
        }
    }
}
