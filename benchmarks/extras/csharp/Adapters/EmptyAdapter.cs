using System.Text.Json;

namespace Serdemark.Adapters;

// Returns its cached first output, to measure the harness's overhead.
internal sealed class EmptyAdapter : IAdapter<SystemTextJsonRoot>
{
    private byte[]? first;

    public byte[] Encode(SystemTextJsonRoot value) => first ??= JsonSerializer.SerializeToUtf8Bytes(value);

    public SystemTextJsonRoot Decode(byte[] data) => JsonSerializer.Deserialize<SystemTextJsonRoot>(data)!;
}
