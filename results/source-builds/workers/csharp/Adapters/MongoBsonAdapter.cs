using MongoDB.Bson;
using MongoDB.Bson.IO;
using MongoDB.Bson.Serialization;

namespace Serdemark.Adapters;

internal sealed class MongoBsonAdapter : IStreamAdapter<BsonRoot>
{
    private readonly IBsonSerializer<BsonRoot> serializer = BsonSerializer.LookupSerializer<BsonRoot>();
    private readonly MemoryStream scratch = new();

    // ToBson does the same, but grows a new stream in each call.
    public byte[] Encode(BsonRoot value)
    {
        scratch.SetLength(0);
        Write(value, scratch);
        return scratch.ToArray();
    }

    public BsonRoot Decode(byte[] data) => BsonSerializer.Deserialize<BsonRoot>(data);

    public void Write(BsonRoot value, Stream stream)
    {
        using var writer = new BsonBinaryWriter(stream);
        serializer.Serialize(BsonSerializationContext.CreateRoot(writer), value);
    }

    public BsonRoot Read(Stream stream)
    {
        using var reader = new BsonBinaryReader(stream);
        return serializer.Deserialize(BsonDeserializationContext.CreateRoot(reader));
    }
}
