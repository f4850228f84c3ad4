using System;
using System.Collections.Generic;
using System.Linq;

const string Source = "next: load 0; store 1; step: push 1; load 1; less; unless done; load 2; push 1; add; store 2; load 1; odd; unless even; load 1; push 3; multiply; push 1; add; store 1; jump step; even: load 1; halve; store 1; jump step; done: load 0; push 1; add; store 0; load 0; load 3; less; unless end; jump next; end: halt";
var code = Assemble(Source);
var dice = new Dice();
long steps = 0;
for (int job = 0; job < 100; job++) {
    int first = 1 + dice.Below(100000);
    var machine = new Machine([first, 0, 0, first + 1000]);
    machine.Run(code);
    steps += machine.Slots[2];
}
Console.WriteLine(steps);

static Op[] Assemble(string source) {
    var lines = source.Split(';').Select(line => line.Split(' ', StringSplitOptions.RemoveEmptyEntries)).ToArray();
    var labels = new Dictionary<string, int>();
    for (int at = 0; at < lines.Length; at++) {
        if (lines[at][0].EndsWith(':')) { labels[lines[at][0][..^1]] = at; lines[at] = lines[at][1..]; }
    }
    return lines.Select(words => new Op(
        Enum.Parse<Kind>(words[0], true),
        words.Length == 1 ? 0 : labels.TryGetValue(words[1], out int target) ? target : long.Parse(words[1]))).ToArray();
}

enum Kind { Push, Load, Store, Add, Multiply, Halve, Odd, Less, Jump, Unless, Halt }
record struct Op(Kind Kind, long Operand);

class Machine(long[] slots) {
    public readonly long[] Slots = slots;
    readonly long[] stack = new long[64];
    int depth;

    void Push(long value) => stack[depth++] = value;
    long Pop() => stack[--depth];

    public void Run(Op[] code) {
        for (int at = 0; ;) {
            var op = code[at++];
            switch (op.Kind) {
                case Kind.Push: Push(op.Operand); break;
                case Kind.Load: Push(Slots[op.Operand]); break;
                case Kind.Store: Slots[op.Operand] = Pop(); break;
                case Kind.Add: Push(Pop() + Pop()); break;
                case Kind.Multiply: Push(Pop() * Pop()); break;
                case Kind.Halve: Push(Pop() / 2); break;
                case Kind.Odd: Push(Pop() & 1); break;
                case Kind.Less: Push(Pop() > Pop() ? 1 : 0); break;
                case Kind.Jump: at = (int)op.Operand; break;
                case Kind.Unless: if (Pop() == 0) at = (int)op.Operand; break;
                default: return;
            }
        }
    }
}
