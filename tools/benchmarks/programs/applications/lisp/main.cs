using System;
using System.Collections.Generic;
using System.Linq;

var dice = new Dice();
var source = "(def fib (fn n (if (< n 2) n (+ (fib (- n 1)) (fib (- n 2))))))" +
    "(def adder (fn by (fn x (+ x by))))" +
    "(def times (fn count f x (if (< count 1) x (times (- count 1) f (f x)))))";
var calls = Enumerable.Range(0, 150).Select(i => $"(times {500 + dice.Below(500)} (adder {i}) (fib {15 + dice.Below(5)}))");
var tokens = new Queue<string>((source + string.Concat(calls)).Replace("(", " ( ").Replace(")", " ) ").Split(' ', StringSplitOptions.RemoveEmptyEntries));
var globals = new Scope(null);
long total = 0;
while (tokens.Count > 0) {
    if (Evaluate(Read(tokens), globals) is long n) total += n;
}
Console.WriteLine(total);

static object Read(Queue<string> tokens) {
    var token = tokens.Dequeue();
    if (token != "(") return long.TryParse(token, out long n) ? n : token;
    var items = new List<object>();
    while (tokens.Peek() != ")") items.Add(Read(tokens));
    tokens.Dequeue();
    return items.ToArray();
}

static long Number(object term, Scope scope) => Evaluate(term, scope) is long n ? n : throw new Exception("not a number");

static object Evaluate(object term, Scope scope) {
    if (term is long) return term;
    if (term is string name) return scope.Find(name);
    var items = (object[])term;
    switch (items[0]) {
        case "if": return Evaluate(items[Number(items[1], scope) != 0 ? 2 : 3], scope);
        case "+": return Number(items[1], scope) + Number(items[2], scope);
        case "-": return Number(items[1], scope) - Number(items[2], scope);
        case "<": return Number(items[1], scope) < Number(items[2], scope) ? 1L : 0L;
        case "fn": return new Function(items[1..^1], items[^1], scope);
        case "def": return scope.Names[(string)items[1]] = Evaluate(items[2], scope);
    }
    var function = Evaluate(items[0], scope) as Function ?? throw new Exception("not a function");
    var inner = new Scope(function.Home);
    for (int i = 0; i < function.Parameters.Length; i++) inner.Names[(string)function.Parameters[i]] = Evaluate(items[i + 1], scope);
    return Evaluate(function.Body, inner);
}

sealed record Function(object[] Parameters, object Body, Scope Home);

class Scope(Scope outer) {
    public readonly Dictionary<string, object> Names = new();

    public object Find(string name) => Names.TryGetValue(name, out var value) ? value : outer?.Find(name) ?? throw new Exception($"{name} is not defined");
}
