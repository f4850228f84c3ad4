using System;
using System.Collections.Generic;

static void Run(Instruction[] code, long[] slots)
{
    var stack = new Stack<long>();
    int at = 0;
    while (true)
    {
        switch (code[at++])
        {
            case Push(var value): stack.Push(value); break;
            case Load(var slot): stack.Push(slots[slot]); break;
            case Store(var slot): slots[slot] = stack.Pop(); break;
            case Add: stack.Push(stack.Pop() + stack.Pop()); break;
            case Multiply: stack.Push(stack.Pop() * stack.Pop()); break;
            case Mask(var bits): stack.Push(stack.Pop() & bits); break;
            case Less: stack.Push(stack.Pop() > stack.Pop() ? 1 : 0); break;
            case Jump(var target): at = target; break;
            case JumpUnless(var target):
                if (stack.Pop() == 0)
                    at = target;
                break;
            case Halt: return;
        }
    }
}

Instruction[] code =
[
    new Load(0), new Push(6000000), new Less(), new JumpUnless(16),
    new Load(1), new Push(31), new Multiply(), new Load(0), new Add(), new Mask(0xFFFFFF), new Store(1),
    new Load(0), new Push(1), new Add(), new Store(0), new Jump(0),
    new Halt(),
];
var slots = new long[2];
Run(code, slots);
Console.WriteLine(slots[1]);

abstract record Instruction;
sealed record Push(long Value) : Instruction;
sealed record Load(int Slot) : Instruction;
sealed record Store(int Slot) : Instruction;
sealed record Add : Instruction;
sealed record Multiply : Instruction;
sealed record Mask(long Bits) : Instruction;
sealed record Less : Instruction;
sealed record Jump(int Target) : Instruction;
sealed record JumpUnless(int Target) : Instruction;
sealed record Halt : Instruction;
