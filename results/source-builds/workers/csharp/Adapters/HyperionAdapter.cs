using Hyperion;

namespace Serdemark.Adapters;

internal sealed class HyperionAdapter : IStreamAdapter<PlainRoot>, IUntypedAdapter
{
    private readonly Serializer serializer = new();
    private readonly MemoryStream scratch = new();

    public byte[] Encode(PlainRoot value)
    {
        scratch.SetLength(0);
        Write(value, scratch);
        return scratch.ToArray();
    }

    public PlainRoot Decode(byte[] data) => Read(new MemoryStream(data));

    public void Write(PlainRoot value, Stream stream) => serializer.Serialize(value, stream);

    public PlainRoot Read(Stream stream) => serializer.Deserialize<PlainRoot>(stream);

    public object? CopyUntyped(object value) => serializer.Deserialize(new MemoryStream(Encode((PlainRoot)value)));
}
