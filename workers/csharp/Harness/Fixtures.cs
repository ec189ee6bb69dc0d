using System.Reflection;

namespace Serdemark;

/// <summary>Tests abilities that no dataset can express, using a record with two properties of its own type.</summary>
internal static class Fixtures
{
    public static Reply Attempt<T>(string name, IAdapter<T> adapter, T value)
        where T : class
    {
        var (left, right) = LinksOf(value);
        switch (name)
        {
            case "shared-references":
                right!.SetValue(value, left!.GetValue(value));
                break;
            case "cycles":
                object? child = right!.GetValue(value);
                left!.SetValue(child, child);
                left.SetValue(value, value);
                break;
            case "untyped-reader":
                return adapter is IUntypedAdapter untyped ? Compare(value, untyped.CopyUntyped(value)) : new Reply();
            default:
                throw new NotSupportedException($"unknown fixture {name}");
        }
        return Compare(value, adapter.Decode(adapter.Encode(value)));
    }

    private static Reply Compare(object before, object? after) =>
        new Reply().Add("before", Describe(before)).Add("after", after is null ? "null" : Describe(after));

    private static string Describe(object value)
    {
        var (left, right) = LinksOf(value);
        string type = $"a {value.GetType().Name}";
        if (left?.GetValue(value) is not { } first || right?.GetValue(value) is not { } second)
        {
            return left is null ? type : $"{type} that lacks a link";
        }
        string contents = first == value ? "itself" : first == second ? "one object twice" : "two objects";
        return $"{type} that holds {contents}{(left.GetValue(second) == second ? ", and a cycle below it" : "")}";
    }

    private static (PropertyInfo? Left, PropertyInfo? Right) LinksOf(object value) =>
        (value.GetType().GetProperty("Left"), value.GetType().GetProperty("Right"));
}
