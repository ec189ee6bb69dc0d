using ProtoBuf;

namespace Serdemark.Adapters;

internal sealed class ProtobufNetAdapter : IStreamAdapter<ProtobufNetRoot>
{
    private readonly MemoryStream scratch = new();

    public ProtobufNetAdapter() => Serializer.PrepareSerializer<ProtobufNetRoot>();

    public byte[] Encode(ProtobufNetRoot value)
    {
        scratch.SetLength(0);
        Write(value, scratch);
        return scratch.ToArray();
    }

    public ProtobufNetRoot Decode(byte[] data) => Serializer.Deserialize<ProtobufNetRoot>(new ReadOnlyMemory<byte>(data));

    public void Write(ProtobufNetRoot value, Stream stream) => Serializer.Serialize(stream, value);

    public ProtobufNetRoot Read(Stream stream) => Serializer.Deserialize<ProtobufNetRoot>(stream);
}
