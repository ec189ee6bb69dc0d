using System.Runtime.Serialization.Formatters.Binary;

namespace Serdemark.Adapters;

#pragma warning disable SYSLIB0011 // It is obsolete because it is unsafe on untrusted input.

internal sealed class BinaryFormatterAdapter : IStreamAdapter<PlainRoot>, IUntypedAdapter
{
    private readonly BinaryFormatter formatter = new();
    private readonly MemoryStream scratch = new();

    public byte[] Encode(PlainRoot value)
    {
        scratch.SetLength(0);
        Write(value, scratch);
        return scratch.ToArray();
    }

    public PlainRoot Decode(byte[] data) => Read(new MemoryStream(data));

    public void Write(PlainRoot value, Stream stream) => formatter.Serialize(stream, value);

    public PlainRoot Read(Stream stream) => (PlainRoot)formatter.Deserialize(stream);

    public object? CopyUntyped(object value) => formatter.Deserialize(new MemoryStream(Encode((PlainRoot)value)));
}
