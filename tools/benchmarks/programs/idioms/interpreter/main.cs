using System;

static long AsNumber(Value value) => value is Number(var n) ? n : throw new InvalidOperationException("not a number");

static bool AsTruth(Value value) => value is Truth(var b) ? b : throw new InvalidOperationException("not a truth value");

static Value Evaluate(Expr expr, Value[] variables) => expr switch
{
    Constant(var value) => value,
    Variable(var slot) => variables[slot],
    Add(var a, var b) => new Number(AsNumber(Evaluate(a, variables)) + AsNumber(Evaluate(b, variables))),
    Multiply(var a, var b) => new Number(AsNumber(Evaluate(a, variables)) * AsNumber(Evaluate(b, variables))),
    Halve(var a) => new Number(AsNumber(Evaluate(a, variables)) / 2),
    IsEven(var a) => new Truth(AsNumber(Evaluate(a, variables)) % 2 == 0),
    Less(var a, var b) => new Truth(AsNumber(Evaluate(a, variables)) < AsNumber(Evaluate(b, variables))),
    _ => throw new ArgumentOutOfRangeException(nameof(expr)),
};

static void Execute(Statement statement, Value[] variables)
{
    switch (statement)
    {
        case Assign(var slot, var expr):
            variables[slot] = Evaluate(expr, variables);
            break;
        case Choose(var test, var then, var otherwise):
            Execute(AsTruth(Evaluate(test, variables)) ? then : otherwise, variables);
            break;
        case Repeat(var test, var body):
            while (AsTruth(Evaluate(test, variables)))
                Execute(body, variables);
            break;
        case Block(var statements):
            foreach (var inner in statements)
                Execute(inner, variables);
            break;
    }
}

static Expr Literal(long n) => new Constant(new Number(n));

static Statement Increment(int slot) => new Assign(slot, new Add(new Variable(slot), Literal(1)));

var step = new Choose(
    new IsEven(new Variable(1)),
    new Assign(1, new Halve(new Variable(1))),
    new Assign(1, new Add(new Multiply(Literal(3), new Variable(1)), Literal(1))));
var descend = new Repeat(new Less(Literal(1), new Variable(1)), new Block([step, Increment(2)]));
var program = new Repeat(
    new Less(new Variable(0), Literal(60000)),
    new Block([new Assign(1, new Variable(0)), descend, Increment(0)]));
Value[] variables = [new Number(1), new Number(0), new Number(0)];
Execute(program, variables);
Console.WriteLine(AsNumber(variables[2]));

abstract record Value;
sealed record Number(long Amount) : Value;
sealed record Truth(bool Holds) : Value;

abstract record Expr;
sealed record Constant(Value Value) : Expr;
sealed record Variable(int Slot) : Expr;
sealed record Add(Expr Left, Expr Right) : Expr;
sealed record Multiply(Expr Left, Expr Right) : Expr;
sealed record Halve(Expr Operand) : Expr;
sealed record IsEven(Expr Operand) : Expr;
sealed record Less(Expr Left, Expr Right) : Expr;

abstract record Statement;
sealed record Assign(int Slot, Expr Value) : Statement;
sealed record Choose(Expr Test, Statement Then, Statement Otherwise) : Statement;
sealed record Repeat(Expr Test, Statement Body) : Statement;
sealed record Block(Statement[] Statements) : Statement;
