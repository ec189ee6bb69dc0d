using System.Text.Encodings.Web;
using System.Text.Json;
using System.Text.Json.Serialization.Metadata;
using GeneratedContext = Dataset.SystemTextJson.GeneratedContext;

namespace Serdemark.Adapters;

internal sealed class SystemTextJsonAdapter(JsonTypeInfo<SystemTextJsonRoot> type)
    : ITextAdapter<SystemTextJsonRoot>, IStreamAdapter<SystemTextJsonRoot>
{
    public static SystemTextJsonAdapter Reflection() => WithReflection(encoder: null);

    // The default encoder escapes all text outside ASCII, and HTML-sensitive characters.
    public static SystemTextJsonAdapter Relaxed() => WithReflection(JavaScriptEncoder.UnsafeRelaxedJsonEscaping);

    public static SystemTextJsonAdapter SourceGenerated() => new(GeneratedContext.Default.DatasetRoot);

    public byte[] Encode(SystemTextJsonRoot value) => JsonSerializer.SerializeToUtf8Bytes(value, type);

    public SystemTextJsonRoot Decode(byte[] data) => JsonSerializer.Deserialize(data, type)!;

    public string EncodeText(SystemTextJsonRoot value) => JsonSerializer.Serialize(value, type);

    public SystemTextJsonRoot DecodeText(string text) => JsonSerializer.Deserialize(text, type)!;

    public void Write(SystemTextJsonRoot value, Stream stream) => JsonSerializer.Serialize(stream, value, type);

    public SystemTextJsonRoot Read(Stream stream) => JsonSerializer.Deserialize(stream, type)!;

    private static SystemTextJsonAdapter WithReflection(JavaScriptEncoder? encoder)
    {
        var options = new JsonSerializerOptions { Encoder = encoder };
        options.MakeReadOnly(populateMissingResolver: true);
        return new((JsonTypeInfo<SystemTextJsonRoot>)options.GetTypeInfo(typeof(SystemTextJsonRoot)));
    }
}
