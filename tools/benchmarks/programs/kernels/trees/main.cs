using System;

static Node Grow(int depth) => depth == 0 ? new Node(null, null) : new Node(Grow(depth - 1), Grow(depth - 1));

static int Size(Node node) => node.Left is null ? 1 : 1 + Size(node.Left) + Size(node.Right);

var kept = Grow(16);
for (int depth = 4; depth <= 16; depth += 4)
{
    int nodes = 0;
    for (int round = 0; round < 1 << (21 - depth); round++)
        nodes += Size(Grow(depth));
    Console.WriteLine($"{depth} {nodes}");
}
Console.WriteLine(Size(kept));

sealed record Node(Node Left, Node Right);
