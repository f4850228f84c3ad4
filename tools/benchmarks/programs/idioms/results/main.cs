using System;

static int? Digit(char c) => c is >= '0' and <= '9' ? c - 48 : null;

static Result<int> Number(char[] text, int start, int end)
{
    int value = 0;
    for (int i = start; i < end; i++)
    {
        if (Digit(text[i]) is not int digit)
            return new NotADigit(i);
        value = value * 10 + digit;
    }
    return value;
}

static Result<int> AtMost(int value, int limit) => value <= limit ? value : new TooLarge(value);

static int? Price(int item) => item % 11 == 0 ? null : item * 3 + 1;

static Result<int> Cost(char[] record, int limit, int tax)
{
    var item = Number(record, 0, 3);
    if (item.Problem is not null)
        return item;
    var quantity = Number(record, 3, 5).AndThen(n => AtMost(n, limit));
    if (quantity.Problem is not null)
        return quantity;
    if (Price(item.Value) is not int cents)
        return new UnknownItem();
    int each = cents + cents * tax / 100;
    return AtMost(each * quantity.Value, 200000).Map(sum => sum + tax);
}

var records = new char[1000][];
uint seed = 3;
for (int i = 0; i < records.Length; i++)
{
    records[i] = new char[5];
    for (int j = 0; j < 5; j++)
    {
        seed = seed * 1664525 + 1013904223;
        uint roll = (seed >> 8) % 101;
        records[i][j] = roll == 100 ? 'x' : (char)(48 + roll % 10);
    }
}
long total = 0, problems = 0;
for (int round = 0; round < 20000; round++)
{
    foreach (var record in records)
    {
        var result = Cost(record, 80 + round % 20, round % 25);
        switch (result.Problem)
        {
            case null: total += result.Value; break;
            case NotADigit(var position): problems += position; break;
            case TooLarge(var value): problems += value % 10; break;
            case UnknownItem: problems += 1; break;
        }
    }
}
Console.WriteLine($"{total} {problems}");

abstract record Problem;
sealed record NotADigit(int Position) : Problem;
sealed record TooLarge(int Value) : Problem;
sealed record UnknownItem : Problem;

readonly record struct Result<T>(T Value, Problem Problem)
{
    public static implicit operator Result<T>(T value) => new(value, null);

    public static implicit operator Result<T>(Problem problem) => new(default, problem);

    public Result<U> Map<U>(Func<T, U> f) => Problem is null ? f(Value) : Problem;

    public Result<U> AndThen<U>(Func<T, Result<U>> f) => Problem is null ? f(Value) : Problem;
}
