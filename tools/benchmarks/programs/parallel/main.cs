using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;

Func<int, long> work = args[0] switch
{
    "loops" => Steps,
    "recursion" => seed => Ways(40 + seed % 10, 20),
    "words" => Words,
    _ => seed => Leaves(Grow(15 + seed % 3)),
};
var results = new long[1000];
if (args[1] == "all") Parallel.For(0, results.Length, seed => results[seed] = work(seed));
else for (int seed = 0; seed < results.Length; seed++) results[seed] = work(seed);
Console.WriteLine(results.Sum());

static long Steps(int seed)
{
    long total = 0;
    for (int start = seed * 4000 + 1; start <= seed * 4000 + 4000; start++)
        for (long n = start; n != 1; total++) n = n % 2 == 0 ? n / 2 : 3 * n + 1;
    return total;
}

static long Ways(int amount, int coin)
{
    if (amount <= 0 || coin == 0) return amount == 0 ? 1 : 0;
    return Ways(amount - coin, coin) + Ways(amount, coin - 1);
}

static long Words(int seed)
{
    var counts = new Dictionary<string, int>();
    for (int n = 0; n < 30_000; n++)
    {
        var word = $"w{(n * 31 + seed) % (1000 + seed)}";
        counts[word] = counts.GetValueOrDefault(word) + 1;
    }
    return counts.Count;
}

static Tree Grow(int depth) => depth == 0 ? null : new Tree(Grow(depth - 1), Grow(depth - 1));

static long Leaves(Tree tree) => tree == null ? 1 : Leaves(tree.Left) + Leaves(tree.Right);

sealed record Tree(Tree Left, Tree Right);
