using System.Buffers;
using System.Text.Json;

namespace Serdemark;

/// <summary>Converts between elements and lists and dictionaries, without warming up the serializer.</summary>
internal static class JsonElements
{
    public static JsonElement? Of(object? value)
    {
        if (value is null)
        {
            return null;
        }
        var text = new ArrayBufferWriter<byte>();
        using (var writer = new Utf8JsonWriter(text))
        {
            Write(writer, value);
        }
        var reader = new Utf8JsonReader(text.WrittenSpan, new JsonReaderOptions { MaxDepth = 1000 });
        return JsonElement.ParseValue(ref reader);
    }

    public static object? Unwrap(JsonElement? element) => element switch
    {
        { ValueKind: JsonValueKind.True or JsonValueKind.False } flag => flag.GetBoolean(),
        { ValueKind: JsonValueKind.Number } number when number.GetRawText() != "-0" && number.TryGetInt64(out long integer) => integer,
        { ValueKind: JsonValueKind.Number } number => number.GetDouble(),
        { ValueKind: JsonValueKind.String } text => text.GetString(),
        { ValueKind: JsonValueKind.Array } items => items.EnumerateArray().Select(item => Unwrap(item)).ToList(),
        { ValueKind: JsonValueKind.Object } entries =>
            entries.EnumerateObject().ToDictionary(entry => entry.Name, entry => Unwrap(entry.Value)),
        _ => null,
    };

    private static void Write(Utf8JsonWriter writer, object? value)
    {
        switch (value)
        {
            case bool flag:
                writer.WriteBooleanValue(flag);
                break;
            case long integer:
                writer.WriteNumberValue(integer);
                break;
            case double number:
                writer.WriteNumberValue(number);
                break;
            case List<object?> items:
                writer.WriteStartArray();
                items.ForEach(item => Write(writer, item));
                writer.WriteEndArray();
                break;
            case Dictionary<string, object?> entries:
                writer.WriteStartObject();
                foreach (var (key, item) in entries)
                {
                    writer.WritePropertyName(key);
                    Write(writer, item);
                }
                writer.WriteEndObject();
                break;
            default:
                writer.WriteStringValue((string?)value);
                break;
        }
    }
}
