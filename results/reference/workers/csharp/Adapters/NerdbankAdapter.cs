using Nerdbank.MessagePack;
using PolyType;

namespace Serdemark.Adapters;

// The keys on T decide whether a record is a map or an array.
internal sealed class NerdbankAdapter<T, TWitness> : IStreamAdapter<T>
    where TWitness : IShapeable<T>
{
    private readonly MessagePackSerializer serializer = new();
    private readonly ITypeShape<T> shape = TWitness.GetTypeShape();

    public byte[] Encode(T value) => serializer.Serialize(value, shape);

    public T Decode(byte[] data) => serializer.Deserialize(data, shape)!;

    public void Write(T value, Stream stream) => serializer.Serialize(stream, value, shape);

    public T Read(Stream stream) => serializer.Deserialize(stream, shape)!;
}
