// One small case of each of C#'s rules. `accepted.mew` calls them, and `refused.mew` has what C# refuses.
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Kennel;

public class Animal {
    public string Title { get; set; } = "animal";
    public int Legs = 4;
    public string Eat(int grams) => "animal eats";
    public string Sound() => "animal sound";
    public string Walk(long steps) => "animal walks";
    public string Sleep(int hours) => "animal sleeps";
    public string Carry(object thing) => "animal carries";
    public virtual Animal Twin() => new Animal();
    public virtual string Jump(int height = 1, params int[] more) => "animal jumps";
    public virtual string Mood { get; set; } = "calm";
    public virtual string this[int at] { get => "animal"; set => Title = value; }
}

public class Dog : Animal {
    public new string Title => "dog";
    public new string Legs = "four";
    public string Eat(double grams) => "dog eats";
    public new string Sound => "dog sound";
    public string Walk<T>(T steps) => "dog walks " + typeof(T).Name;
    public unsafe string Carry(int* thing) => "dog carries";
    public override Dog Twin() => new Dog();
    public override string Jump(int metres = 2, int[] more = null) => $"dog jumps {metres} {more.Length}";
    public override string Mood => "very " + base.Mood;
    public override string this[int at] => "dog";
    public string Bark() => "woof";
}

public class Basket<T> { public string Put(T item) => "basket"; public T Held; }
public class BoneBasket : Basket<string> { public string Put(object item) => "bones"; }

public interface INamed { string Name { get; } string Greet(); }
public interface IShort : INamed { new int Name { get; } }
public interface IPolite : INamed { }
public interface IBoth : IShort, IPolite { }
public interface ITagged { string Name { get; } string Greet(); }
public interface IClash : INamed, ITagged { }
public class Tag : IBoth {
    string INamed.Name => "long";
    int IShort.Name => 5;
    string INamed.Greet() => "hello";
}

public struct Clicker {
    public int Count;
    public void Click() => Count++;
}

public class Yard {
    public static Clicker Shared;
    public static readonly Clicker Fixed;
    public volatile int Visitors;
    Clicker own;
    public ref Clicker Own => ref own;
    public ref readonly Clicker Seen => ref own;
    public static event Action<int> Rang;
    public static void Ring(int times) => Rang?.Invoke(times);
    public class Gate { public enum State : byte { Open = 200 } }
}

public enum Coat : long { Thick = 1L << 40 }
public delegate bool Parser(string text, out int value);

public static class Rules {
    public static string Defaults(long a = 5, Coat b = Coat.Thick, TimeSpan c = default, int? d = 3, char e = 'x') =>
        $"{a} {b} {c} {d} {e}";
    public static string Price(decimal each = -1.25m) => each.ToString(System.Globalization.CultureInfo.InvariantCulture);
    public static string Born([Optional, DateTimeConstant(630822816000000000)] DateTime at) => $"{at.Year}";
    public static string Bare([Optional] int n, [Optional] string s, [Optional] object o) => $"{n} {s == null} {o == Type.Missing}";
    public static string Other([Optional, DefaultParameterValue(7)] double d, [Optional, DefaultParameterValue(8)] object o) => $"{d} {o}";
    public static string NotOptional([DefaultParameterValue(7)] int n) => "";
    public static string Caller(int value, [CallerArgumentExpression("value")] string text = "", [CallerMemberName] string member = "",
        [CallerLineNumber] int line = 0, [CallerFilePath] string path = "") => $"{text} {member} {line} {System.IO.Path.GetFileName(path)}";

    public static string Rank(int n) => "exact";
    [OverloadResolutionPriority(1)] public static string Rank(long n) => "preferred";
    public static string Many(params int[] all) => "array";
    public static string Many(params ReadOnlySpan<int> all) => "span";
    public static string Pass(int n) => "value";
    public static string Pass(in int n) => "in";
    public static string Sign(uint n) => "unsigned";
    public static string Sign(long n) => "signed";
    public static string Cross(int a, long b) => "";
    public static string Cross(long a, int b) => "";
    public static string Pick<T>(T value) where T : struct => "struct";
    public static string Pick(object value) => "object";
    public static string Run(Func<int> f) => "int";
    public static string Run(Func<long> f) => "long";
    public static string Run(Action f) => "void";
    public static string Read(Parser parse) => $"{parse("12", out var n)} {n}";
    public static void Raw<T>(T value) where T : unmanaged { }
    public static T Make<T>() where T : new() => new T();
    public static string Describe(this Animal animal) => "extension";
    public static string Sleep(this Dog dog, string when) => "extension sleeps";
    public static void Deconstruct(this Animal animal, out string title, out int legs) => (title, legs) = (animal.Title, 0);
    public static void Deconstruct(this Dog dog, out string title, out int legs) => (title, legs) = (dog.Title, 4);
    public static void Deconstruct<T>(this T[] items, out T first, out T last) => (first, last) = (items[0], items[^1]);
    public static TaskAwaiter<string> GetAwaiter(this Animal animal) => System.Threading.Tasks.Task.Run(() => animal.Title).GetAwaiter();
    public static TaskAwaiter GetAwaiter(this int ms) => System.Threading.Tasks.Task.Delay(ms).GetAwaiter();
    public static string Lift(Func<int?, int?> f) => "lifted";
    public static string Lift(Action<int> f) => "dropped";
    public static void Twice(this ref Clicker clicker) => clicker.Count += 2;

    [Conditional("DEBUG")] public static void Log(string text) => Console.WriteLine(text);
    [Obsolete("use New", true)] public static void Gone() { }
    [Obsolete("soon")] public static void Going() { }
}

public class Licence {
    public required string Owner { get; init; }
    public int Year { get; init; } = 1;
    public int Serial { get; }
}

public readonly struct Verdict(bool holds) {
    public bool Holds => holds;
    public static implicit operator bool(Verdict verdict) => !verdict.Holds;
    public static implicit operator Exception(Verdict verdict) => new("refused");
}

[Flags] public enum Wide : ulong { Low = 1, High = 1UL << 63 }

public class Pack {
    public const nint Size = -2;
    public int Count = 1;
    public Pack Spare { get; set; }
    public void operator *=(int n) => Count *= n;
    public static Pack operator *(Pack pack, int n) => new() { Count = -n };
    public static implicit operator Pack(Func<int> count) => new() { Count = count() };
    public static System.Threading.Tasks.Task<int?> Later() => System.Threading.Tasks.Task.FromResult<int?>(3);
}

public readonly struct Weight(double kilos) {
    public double Kilos => kilos;
    public static implicit operator Weight(double kilos) => new(kilos);
    public static explicit operator int(Weight weight) => (int)weight.Kilos;
    public static Weight operator +(in Weight a, in Weight b) => new(a.Kilos + b.Kilos);
}
