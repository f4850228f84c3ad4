using System;
using System.Collections.Generic;
using System.Linq;

var world = new World();
var dice = world.Dice;
var creatures = new List<ICreature>();
for (int i = 0; i < 4000; i++) {
    var spot = new Spot(dice.Below(Spot.Size), dice.Below(Spot.Size));
    creatures.Add(dice.Below(8) switch { 0 => new Fox(spot, 0), <= 3 => new Rabbit(spot, 20), _ => new Bush(spot) });
}
for (int day = 0; day < 4000; day++) {
    foreach (var creature in creatures) creature.Act(world);
    creatures = creatures.Where(creature => creature.IsAlive).Concat(world.Born).ToList();
    world.Born.Clear();
    if (day % 500 == 0) Console.WriteLine($"{day}: {creatures.Count}, {creatures.Count(creature => creature.Kind == "rabbit")} rabbits");
}

readonly record struct Spot(int X, int Y) {
    public const int Size = 128;
    public int Cell => Y * Size + X;
    public Spot Near(Dice dice) => new((X + dice.Below(3) + Size - 1) % Size, (Y + dice.Below(3) + Size - 1) % Size);
}

class World {
    public readonly Dice Dice = new();
    public readonly int[] Grass = new int[Spot.Size * Spot.Size], Scent = new int[Spot.Size * Spot.Size];
    public readonly List<ICreature> Born = new();
}

interface ICreature { void Act(World world); bool IsAlive { get; } string Kind { get; } }

sealed class Rabbit(Spot spot, int energy) : ICreature {
    public void Act(World world) {
        spot = spot.Near(world.Dice);
        energy += world.Grass[spot.Cell] - 2 - world.Scent[spot.Cell];
        world.Grass[spot.Cell] = 0;
        if (energy > 30) { energy = 15; world.Born.Add(new Rabbit(spot, 10)); }
    }
    public bool IsAlive => energy > 0;
    public string Kind => "rabbit";
}

sealed class Fox(Spot spot, int age) : ICreature {
    public void Act(World world) {
        world.Scent[spot.Cell] = 0;
        spot = spot.Near(world.Dice).Near(world.Dice);
        world.Scent[spot.Cell] = 8;
        if (++age == 50) world.Born.Add(new Fox(spot, world.Dice.Below(20)));
    }
    public bool IsAlive => age < 50;
    public string Kind => "fox";
}

sealed class Bush(Spot spot) : ICreature {
    public void Act(World world) {
        int cell = spot.Near(world.Dice).Cell;
        world.Grass[cell] = Math.Min(world.Grass[cell] + 3, 12);
    }
    public bool IsAlive => true;
    public string Kind => "bush";
}
