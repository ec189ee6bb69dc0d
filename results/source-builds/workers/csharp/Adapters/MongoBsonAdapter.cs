using MongoDB.Bson;
using MongoDB.Bson.IO;
using MongoDB.Bson.Serialization;

namespace Serdemark.Adapters;

internal sealed class MongoBsonAdapter : IStreamAdapter<BsonRoot>
{
    private readonly IBsonSerializer<BsonRoot> serializer = BsonSerializer.LookupSerializer<BsonRoot>();

    public byte[] Encode(BsonRoot value) => value.ToBson(serializer);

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
