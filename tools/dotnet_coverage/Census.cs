// Lists the public members of the assemblies in a folder, by reflection. Each line has a member's name, a tab, and
// either the rest of a Mew function that uses it, or `!` and the reason why none can be written.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;

const BindingFlags Declared = BindingFlags.Public | BindingFlags.Instance | BindingFlags.Static | BindingFlags.DeclaredOnly;

var types = Directory.GetFiles(args[0], "*.dll").Order(StringComparer.Ordinal).SelectMany(PublicTypes).Distinct().ToList();
Type[] usual = [typeof(int), typeof(string), typeof(double), typeof(byte), typeof(DayOfWeek), typeof(object), typeof(Version)];
var candidates = usual.Concat(types.Where(type => !type.ContainsGenericParameters && !type.IsByRefLike
    && !(type.IsAbstract && type.IsSealed) && !type.IsDefined(typeof(ObsoleteAttribute), false))).ToList();
using var output = new StreamWriter(Console.OpenStandardOutput());
foreach (var type in types) {
    var closed = type.IsGenericType ? Close(type.GetGenericArguments(), type.MakeGenericType) : type;
    var accessors = type.GetProperties(Declared).SelectMany(property => property.GetAccessors())
        .Concat(type.GetEvents(Declared).SelectMany(each => new[] { each.AddMethod, each.RemoveMethod })).ToHashSet();
    foreach (var member in type.GetMembers(Declared)) {
        if (member is Type || member.Name == "value__" || accessors.Contains(member as MethodInfo)) continue;
        string use;
        try {
            use = Use((closed ?? throw NoArguments()).GetMemberWithSameMetadataDefinitionAs(member));
        } catch (NotSupportedException error) {
            use = "!" + error.Message;
        }
        output.WriteLine($"{type}: {member}\t{use}");
    }
}

// What only the runtime's private assemblies and the facade for old programs have is no part of the API.
IEnumerable<Type> PublicTypes(string path) {
    var name = Path.GetFileNameWithoutExtension(path);
    if (name.StartsWith("System.Private.") || name == "mscorlib") return [];
    try {
        var assembly = Assembly.Load(AssemblyName.GetAssemblyName(path));
        Type[] forwarded;
        try {
            forwarded = assembly.GetForwardedTypes();
        } catch (ReflectionTypeLoadException error) {
            forwarded = error.Types; // Some lead to packages that are not in the framework.
        }
        return assembly.GetExportedTypes().Concat(forwarded).Where(type => type is { IsVisible: true }
            && !type.FullName.Contains('<') && Path.GetDirectoryName(type.Assembly.Location) == args[0]);
    } catch (BadImageFormatException) {
        return []; // Native code.
    }
}

Exception NoArguments() => new NotSupportedException("this tool found no type arguments that meet its constraints");

T Close<T>(Type[] parameters, Func<Type[], T> make) where T : class {
    IEnumerable<Type[]> choices = [[]];
    foreach (var parameter in parameters) {
        var fitting = candidates.Where(type => MayFit(type, parameter)).Take(parameters.Length + 2).ToList();
        // Each starts at another, since overloads may differ only in which type parameter they take.
        fitting = [.. fitting.Skip(parameter.GenericParameterPosition), .. fitting.Take(parameter.GenericParameterPosition)];
        choices = choices.SelectMany(chosen => fitting.Select(type => (Type[])[.. chosen, type]));
    }
    foreach (var choice in choices.Take(300)) {
        try {
            return make(choice);
        } catch (ArgumentException) { }
    }
    return null;
}

bool MayFit(Type type, Type parameter) {
    var flags = parameter.GenericParameterAttributes;
    if (flags.HasFlag(GenericParameterAttributes.ReferenceTypeConstraint) && type.IsValueType) return false;
    if (flags.HasFlag(GenericParameterAttributes.DefaultConstructorConstraint) && !type.IsValueType
        && (type.IsAbstract || type.GetConstructor([]) == null)) return false;
    return parameter.GetGenericParameterConstraints().All(wanted => wanted.IsGenericParameter
        || (wanted.ContainsGenericParameters ? Supertypes(type).Any(each => each.Name == wanted.Name) : wanted.IsAssignableFrom(type)));
}

IEnumerable<Type> Supertypes(Type type) => type == null ? [] : [type, .. type.GetInterfaces(), .. Supertypes(type.BaseType)];

string Spell(Type type) {
    if (type.IsByRef) return Spell(type.GetElementType());
    if (type.IsPointer || type.IsFunctionPointer) throw new NotSupportedException("it takes or gives a pointer");
    if (type.IsVariableBoundArray) throw new NotSupportedException("it takes or gives an array of several dimensions");
    if (type.IsArray) return Spell(type.GetElementType()) + "[]";
    var name = type.Name.Split('`')[0];
    for (var outer = type.DeclaringType; outer != null; outer = outer.DeclaringType) name = $"{outer.Name.Split('`')[0]}.{name}";
    return $"{type.Namespace}.{name}".TrimStart('.') + Arguments(type.GetGenericArguments());
}

string Arguments(Type[] types) => types.Length == 0 ? "" : $"<{string.Join(", ", types.Select(Spell))}>";

PropertyInfo[] Required(Type type) =>
    [.. type.GetProperties().Where(each => each.IsDefined(typeof(System.Runtime.CompilerServices.RequiredMemberAttribute)))];

string Use(MemberInfo member) {
    var owner = Spell(member.DeclaringType);
    var method = member as MethodBase ?? (member as PropertyInfo)?.GetAccessors()[0] ?? (member as EventInfo)?.AddMethod;
    var isStatic = member is ConstructorInfo || (method?.IsStatic ?? ((FieldInfo)member).IsStatic);
    var isDelegate = member.DeclaringType.BaseType == typeof(MulticastDelegate);
    var bound = isStatic && method is { IsVirtual: true } ? $"<Implementer: {owner}>" : "";
    var reach = !isStatic ? "value." : bound == "" ? $"{owner}::" : "Implementer::";
    List<string> parameters = isStatic ? [] : [$"mut value: {owner}"];

    string Given(Type type) {
        parameters.Add($"mut p{parameters.Count}: {Spell(type)}");
        return $"p{parameters.Count - 1}";
    }
    string Pass(MethodBase called) => "(" + string.Join(", ", called.GetParameters().Select(each =>
        (!each.ParameterType.IsByRef ? "" : each.IsOut && !each.IsIn ? "out " : "ref ") + Given(each.ParameterType))) + ");";
    string Call(MethodInfo called) {
        if (called.IsGenericMethod) called = Close(called.GetGenericArguments(), called.MakeGenericMethod) ?? throw NoArguments();
        var result = Spell(called.ReturnType);
        var callee = isDelegate && called.Name == "Invoke" ? "value" : reach + called.Name + Arguments(called.GetGenericArguments());
        return (called.Name.StartsWith("op_") && called.ReturnType != typeof(void) ? $"let result: {result} = " : "") + callee + Pass(called);
    }
    string Access(Type type, bool reads, bool writes) {
        var given = Given(type);
        return (reads ? $"{given} = {reach}{member.Name}; " : "") + (writes ? $"{reach}{member.Name} = {given};" : "");
    }
    bool IsSettable(PropertyInfo property) => property.GetSetMethod()?.ReturnParameter.GetRequiredCustomModifiers() is [];
    string Lambda() {
        var invoke = member.DeclaringType.GetMethod("Invoke");
        var names = string.Join(", ", invoke.GetParameters().Select(each => $"a{each.Position}"));
        return $"let made: {owner} = |{names}| {(invoke.ReturnType == typeof(void) ? "{ }" : Given(invoke.ReturnType))};";
    }

    var body = member switch {
        ConstructorInfo when isDelegate => Lambda(),
        ConstructorInfo constructor when constructor.GetParameters() is [] && Required(member.DeclaringType) is [_, ..] names =>
            $"let made = new {owner} {{ {string.Join(", ", names.Select(each => $"{each.Name}: {Given(each.PropertyType)}"))} }};",
        ConstructorInfo constructor => $"{reach}new{Pass(constructor)}",
        MethodInfo called => Call(called),
        PropertyInfo indexer when indexer.GetIndexParameters().Length > 0 => string.Join(" ", indexer.GetAccessors().Select(Call)),
        PropertyInfo property => Access(property.PropertyType, property.GetGetMethod() != null, IsSettable(property)),
        FieldInfo field => Access(field.FieldType, true, !field.IsInitOnly && !field.IsLiteral),
        _ => $"{reach}{member.Name} += {Given(((EventInfo)member).EventHandlerType)};",
    };
    return $"{bound}({string.Join(", ", parameters)}) {{ {body} }}";
}
