namespace Serdemark;

/// <summary>Copies collections into new ones of the right size, for the generated conversions.</summary>
internal static class Copies
{
    public static List<TTo> List<TFrom, TTo>(IList<TFrom> items, Func<TFrom, TTo> convert)
    {
        int count = items.Count;
        var copy = new List<TTo>(count);
        for (int index = 0; index < count; index++)
        {
            copy.Add(convert(items[index]));
        }
        return copy;
    }

    public static Dictionary<string, TTo> Map<TFrom, TTo>(IDictionary<string, TFrom> entries, Func<TFrom, TTo> convert)
    {
        var copy = new Dictionary<string, TTo>(entries.Count);
        foreach (var (key, value) in entries)
        {
            copy.Add(key, convert(value));
        }
        return copy;
    }
}
