using ProtoBuf;

namespace Serdemark.Adapters;

internal sealed class ProtobufNetAdapter : IStreamAdapter<ProtobufNetRoot>
{
    public ProtobufNetAdapter() => Serializer.PrepareSerializer<ProtobufNetRoot>();

    public byte[] Encode(ProtobufNetRoot value)
    {
        var stream = new MemoryStream();
        Write(value, stream);
        return stream.ToArray();
    }

    public ProtobufNetRoot Decode(byte[] data) => Serializer.Deserialize<ProtobufNetRoot>(new ReadOnlyMemory<byte>(data));

    public void Write(ProtobufNetRoot value, Stream stream) => Serializer.Serialize(stream, value);

    public ProtobufNetRoot Read(Stream stream) => Serializer.Deserialize<ProtobufNetRoot>(stream);
}
