using System.Globalization;
using System.Text;
using Newtonsoft.Json;

namespace Serdemark.Adapters;

internal sealed class NewtonsoftAdapter(JsonSerializer serializer)
    : ITextAdapter<NewtonsoftRoot>, IStreamAdapter<NewtonsoftRoot>, IUntypedAdapter
{
    private readonly StringBuilder scratch = new();

    public static NewtonsoftAdapter Plain() => new(new JsonSerializer());

    public static NewtonsoftAdapter Indented() => new(new JsonSerializer { Formatting = Formatting.Indented });

#pragma warning disable CA2326 // This setting is what the row measures. It is unsafe on untrusted input.
    public static NewtonsoftAdapter TypeNames() => new(new JsonSerializer { TypeNameHandling = TypeNameHandling.Auto });
#pragma warning restore CA2326

    public byte[] Encode(NewtonsoftRoot value) => Encoding.UTF8.GetBytes(EncodeText(value));

    public NewtonsoftRoot Decode(byte[] data) => DecodeText(Encoding.UTF8.GetString(data));

    public string EncodeText(NewtonsoftRoot value)
    {
        var text = new StringWriter(scratch.Clear(), CultureInfo.InvariantCulture);
        Write(value, text);
        return text.ToString();
    }

    public NewtonsoftRoot DecodeText(string text) => Read(new StringReader(text));

    public void Write(NewtonsoftRoot value, Stream stream) => Write(value, new StreamWriter(stream));

    public NewtonsoftRoot Read(Stream stream) => Read(new StreamReader(stream));

    public object? CopyUntyped(object value)
    {
        var text = new StringWriter(CultureInfo.InvariantCulture);
        serializer.Serialize(text, value, typeof(object));
        return serializer.Deserialize(new JsonTextReader(new StringReader(text.ToString())));
    }

    private void Write(NewtonsoftRoot value, TextWriter text)
    {
        using var writer = new JsonTextWriter(text);
        serializer.Serialize(writer, value);
    }

    private NewtonsoftRoot Read(TextReader text)
    {
        // By default, a string that looks like a date becomes a DateTime inside a JToken.
        using var reader = new JsonTextReader(text) { DateParseHandling = DateParseHandling.None };
        return serializer.Deserialize<NewtonsoftRoot>(reader)!;
    }
}
