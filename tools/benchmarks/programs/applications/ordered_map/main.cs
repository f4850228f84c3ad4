using System;
using System.Collections.Generic;
using System.Linq;

var dice = new Dice();
var words = dice.Words(5000);
long total = 0;
for (int round = 0; round < 80; round++) {
    var numbers = new Tree<int, string>(Comparer<int>.Default);
    var names = new Tree<string, int>(StringComparer.Ordinal);
    for (int i = 0; i < 8000; i++) {
        numbers.Put(dice.Below(100000), words[i % 5000]);
        names.Put(words[dice.Below(5000)], i);
        total += numbers.Floor(dice.Below(100000), "").Length;
        total += names.Floor(words[dice.Below(5000)], 0);
    }
}
Console.WriteLine(total);

class Tree<K, V>(IComparer<K> comparer) {
    sealed class Node(K key, V value) {
        public readonly K Key = key;
        public V Value = value;
        public Node Left, Right;
        int height = 1;

        static int HeightOf(Node node) => node?.height ?? 0;

        Node Measured() { height = 1 + Math.Max(HeightOf(Left), HeightOf(Right)); return this; }
        Node TurnedLeft() { var top = Right; Right = top.Left; top.Left = Measured(); return top.Measured(); }
        Node TurnedRight() { var top = Left; Left = top.Right; top.Right = Measured(); return top.Measured(); }

        public Node Balanced() {
            int lean = HeightOf(Left) - HeightOf(Right);
            if (lean > 1) {
                if (HeightOf(Left.Left) < HeightOf(Left.Right)) Left = Left.TurnedLeft();
                return TurnedRight();
            }
            if (lean < -1) {
                if (HeightOf(Right.Right) < HeightOf(Right.Left)) Right = Right.TurnedRight();
                return TurnedLeft();
            }
            return Measured();
        }
    }

    Node root;

    public void Put(K key, V value) => root = Insert(root, key, value);

    Node Insert(Node node, K key, V value) {
        if (node == null) return new Node(key, value);
        int order = comparer.Compare(key, node.Key);
        if (order < 0) node.Left = Insert(node.Left, key, value);
        else if (order > 0) node.Right = Insert(node.Right, key, value);
        else node.Value = value;
        return node.Balanced();
    }

    public V Floor(K key, V found) {
        for (var node = root; node != null;) {
            if (comparer.Compare(node.Key, key) <= 0) { found = node.Value; node = node.Right; }
            else node = node.Left;
        }
        return found;
    }
}
