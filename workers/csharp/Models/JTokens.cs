using Newtonsoft.Json.Linq;

namespace Serdemark;

/// <summary>Converts between tokens and lists and dictionaries, without warming up the serializer.</summary>
internal static class JTokens
{
    public static JToken Of(object? value) => value switch
    {
        List<object?> items => new JArray(items.Select(Of)),
        Dictionary<string, object?> entries => new JObject(entries.Select(entry => new JProperty(entry.Key, Of(entry.Value)))),
        _ => new JValue(value),
    };

    public static object? Unwrap(JToken? token) => token switch
    {
        JArray items => items.Select(Unwrap).ToList(),
        JObject entries => entries.Properties().ToDictionary(entry => entry.Name, entry => Unwrap(entry.Value)),
        JValue scalar => scalar.Value,
        _ => token,
    };
}
