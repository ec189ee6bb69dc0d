using MessagePack;

namespace Serdemark.Adapters;

// The keys on T decide whether a record is an array or a map.
internal sealed class MessagePackAdapter<T> : IStreamAdapter<T>
{
    private readonly MessagePackSerializerOptions options = MessagePackSerializerOptions.Standard;

    public byte[] Encode(T value) => MessagePackSerializer.Serialize(value, options);

    public T Decode(byte[] data) => MessagePackSerializer.Deserialize<T>(data, options);

    public void Write(T value, Stream stream) => MessagePackSerializer.Serialize(stream, value, options);

    public T Read(Stream stream) => MessagePackSerializer.Deserialize<T>(stream, options);
}
