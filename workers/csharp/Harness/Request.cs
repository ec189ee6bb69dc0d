using System.Globalization;

namespace Serdemark;

/// <summary>A flat JSON object whose strings contain no escapes, read without a JSON library.</summary>
internal sealed class Request
{
    private readonly Dictionary<string, string> values = [];

    public Request(string line)
    {
        var rest = line.AsSpan();
        while (rest.Contains('"'))
        {
            string key = TakeQuoted(ref rest);
            rest = rest[(rest.IndexOf(':') + 1)..].TrimStart();
            values[key] = rest[0] == '"' ? TakeQuoted(ref rest) : rest[..rest.IndexOfAny(',', '}')].ToString();
        }
    }

    public string Text(string key) => values[key];

    public int Number(string key) => int.Parse(values[key], CultureInfo.InvariantCulture);

    public bool Has(string key) => values.ContainsKey(key);

    public bool Flag(string key) => Has(key) && Number(key) == 1;

    private static string TakeQuoted(ref ReadOnlySpan<char> rest)
    {
        rest = rest[(rest.IndexOf('"') + 1)..];
        var text = rest[..rest.IndexOf('"')];
        rest = rest[(text.Length + 1)..];
        return text.ToString();
    }
}
