using System;
using System.Collections.Generic;

var dice = new Dice();
var sheet = new Sheet();
for (int row = 0; row < 200; row++)
    for (int column = 0; column < 20; column++) sheet.Enter(NameOf(column, row), row < 3 ? $"{dice.Below(100)}" : RandomFormula(row));
long total = 0;
for (int edit = 0; edit < 1500; edit++) {
    int row = 3 + dice.Below(197);
    sheet.Enter(NameOf(dice.Below(20), row), RandomFormula(row));
    for (int column = 0; column < 20; column++) total += sheet.ValueOf(NameOf(column, 199));
}
Console.WriteLine(total);

static string NameOf(int column, int row) => $"{(char)('A' + column)}{row}";

string RandomFormula(int row) {
    string Above() => NameOf(dice.Below(20), row - 1 - dice.Below(3));
    return $"{Above()} + {Above()} * {1 + dice.Below(9)} - {Above()}";
}

abstract record Formula;
sealed record Number(long N) : Formula;
sealed record Cell(string Name) : Formula;
sealed record Operation(char Sign, Formula A, Formula B) : Formula;

class Reader(string[] tokens) {
    int at;

    Formula Operand() => long.TryParse(tokens[at++], out long n) ? new Number(n) : new Cell(tokens[at - 1]);

    Formula Product() {
        var left = Operand();
        while (at < tokens.Length && tokens[at] == "*") { at++; left = new Operation('*', left, Operand()); }
        return left;
    }

    public Formula Whole() {
        var left = Product();
        while (at < tokens.Length) left = new Operation(tokens[at++][0], left, Product());
        return left;
    }
}

class Sheet {
    readonly Dictionary<string, Formula> formulas = new();
    readonly Dictionary<string, long> values = new();

    public void Enter(string cell, string text) {
        formulas[cell] = new Reader(text.Split(' ')).Whole();
        values.Clear();
    }

    public long ValueOf(string cell) {
        if (values.TryGetValue(cell, out long known)) return known;
        return values[cell] = formulas.TryGetValue(cell, out var formula) ? Evaluate(formula) : 0;
    }

    long Evaluate(Formula formula) => formula switch {
        Number(var n) => n,
        Cell(var name) => ValueOf(name),
        Operation('+', var a, var b) => (Evaluate(a) + Evaluate(b)) % 1000003,
        Operation('-', var a, var b) => (Evaluate(a) - Evaluate(b)) % 1000003,
        Operation(_, var a, var b) => Evaluate(a) * Evaluate(b) % 1000003,
        _ => throw new InvalidOperationException(),
    };
}
