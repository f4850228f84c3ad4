// What every generated library starts with: types to pass, a value of each, and a way to describe a call.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;

namespace Lib;

public interface IPet { }
public class Animal { }
public class Dog : Animal, IPet { }
public class Cat : Animal { }
public struct Fish : IPet { }
public enum Size : byte { Small, Large }
public interface ISource<out T> { }
public interface ISink<in T> { }
public class Pipe<T> : ISource<T>, ISink<T> { }
public class Both : ISource<Dog>, ISource<string> { }
public delegate int Step(int n);
public delegate T Maker<T>();

public class Meters {
    public static implicit operator Meters(int n) => new();
    public static implicit operator double(Meters m) => 2.5;
}

public struct Label {
    public static implicit operator Label(string text) => new();
    public static implicit operator Label(Animal animal) => new();
}

public class Box<T> {
    public static implicit operator Box<T>(T value) => new();
}

public static class Of {
    public static sbyte I8 => -8;
    public static byte U8 => 8;
    public static short I16 => -16;
    public static ushort U16 => 16;
    public static int I32 => -32;
    public static uint U32 => 4000000000;
    public static long I64 => -64;
    public static ulong U64 => 64;
    public static nint Native => -7;
    public static float F32 => 0.25f;
    public static double F64 => 0.1;
    public static decimal Money => 1.50m;
    public static char Letter => 'q';
    public static int? Some => 6;
    public static int? None => null;
    public const int Small = 100;
    public const long Long = 9;
    public static object Object => "boxed";
    public static Animal Animal => new Cat();
    public static Dog Dog => new();
    public static Cat Cat => new();
    public static IPet Pet => new Dog();
    public static Fish Fish => new();
    public static Meters Meters => new();
    public static Pipe<Dog> Dogs => new();
    public static Pipe<Animal> Animals => new();
    public static ISource<Dog> Source => new Pipe<Dog>();
    public static ISink<Animal> Sink => new Pipe<Animal>();
    public static Both Both => new();
    public static Task<int> Later => Task.FromResult(1);
    public static int[] Numbers => [1, 2];
    public static string[] Words => ["a", "b"];
    public static object[] Objects => [1, "b"];
    public static Dog[] Pack => [new()];
    public static int[][] Rows => [[1], [2]];
    public static List<int> NumberList => [3];
    public static List<Dog> DogList => [new()];
    public static IEnumerable<string> Lines => ["c"];
    public static Span<int> Span => new[] { 4 };
    public static ReadOnlySpan<string> View => new[] { "d" };
    public static (int, string) Pair => (1, "e");
    public static Func<int, int> Function => n => n;
    public static Func<Animal, Dog> Breeder => _ => new();
    public static Step Step => n => n;

    public static int Twice(int n) => n * 2;
    public static void Ignore(int n) { }
    public static int Either(int n) => n;
    public static string Either(string text) => text;
    public static T Same<T>(T value) => value;
}

public static class Log {
    public static string Last = "";

    public static string Run(Func<string> call) {
        Last = "";
        try {
            return call();
        } catch (Exception) {
            return "threw";
        }
    }

    public static string After(object made) => Last;

    public static string Call(string member, params object[] parts) => Last = $"{member} <- {Text(parts)}";

    public static string Text(object value) => value switch {
        null => "null",
        string text => $"'{text}'",
        Type type => type.ToString(),
        Array items => $"{items.GetType().Name} {{{string.Join(", ", items.Cast<object>().Select(Text))}}}",
        IFormattable number => $"{value.GetType().Name} {number.ToString(null, System.Globalization.CultureInfo.InvariantCulture)}",
        char or bool or System.Runtime.CompilerServices.ITuple => $"{value.GetType()} {value}",
        _ => value.GetType().ToString(),
    };
}
