using System;
using System.Collections.Generic;

static long Number(Value value) => value is Int(var n) ? n : throw new Exception("not a number");
static bool Truth(Value value) => value is Flag(var b) ? b : throw new Exception("not a truth value");

static Value Evaluate(Expr expr, Dictionary<string, Value> scope) => expr switch
{
    Literal(var value) => value,
    Name(var name) => scope.TryGetValue(name, out var value) ? value : throw new Exception($"unknown {name}"),
    Add(var a, var b) => new Int(Number(Evaluate(a, scope)) + Number(Evaluate(b, scope))),
    Multiply(var a, var b) => new Int(Number(Evaluate(a, scope)) * Number(Evaluate(b, scope))),
    Remainder(var a, var b) => new Int(Number(Evaluate(a, scope)) % Number(Evaluate(b, scope))),
    Less(var a, var b) => new Flag(Number(Evaluate(a, scope)) < Number(Evaluate(b, scope))),
    _ => throw new ArgumentException(nameof(expr)),
};

static void Run(Statement statement, Dictionary<string, Value> scope)
{
    switch (statement)
    {
        case Assign(var name, var expr):
            scope[name] = Evaluate(expr, scope);
            break;
        case Repeat(var test, var body):
            while (Truth(Evaluate(test, scope)))
                foreach (var inner in body)
                    Run(inner, scope);
            break;
        case When(var test, var then, var otherwise):
            Run(Truth(Evaluate(test, scope)) ? then : otherwise, scope);
            break;
    }
}

static Expr N(long value) => new Literal(new Int(value));

var scope = new Dictionary<string, Value> { ["i"] = new Int(0), ["total"] = new Int(0) };
var step = new When(
    new Less(new Remainder(new Name("i"), N(3)), N(1)),
    new Assign("total", new Remainder(new Add(new Multiply(new Name("total"), N(31)), new Name("i")), N(1000003))),
    new Assign("total", new Add(new Name("total"), N(7))));
Run(new Repeat(new Less(new Name("i"), N(3000000)), [step, new Assign("i", new Add(new Name("i"), N(1)))]), scope);
Console.WriteLine(Number(scope["total"]));

abstract record Value;
sealed record Int(long N) : Value;
sealed record Flag(bool B) : Value;
sealed record Text(string S) : Value;
abstract record Expr;
sealed record Literal(Value Value) : Expr;
sealed record Name(string Text) : Expr;
sealed record Add(Expr A, Expr B) : Expr;
sealed record Multiply(Expr A, Expr B) : Expr;
sealed record Remainder(Expr A, Expr B) : Expr;
sealed record Less(Expr A, Expr B) : Expr;
abstract record Statement;
sealed record Assign(string Name, Expr Expr) : Statement;
sealed record Repeat(Expr Test, Statement[] Body) : Statement;
sealed record When(Expr Test, Statement Then, Statement Otherwise) : Statement;
