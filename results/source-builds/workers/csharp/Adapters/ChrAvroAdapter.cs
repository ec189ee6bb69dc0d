using Chr.Avro.Representation;
using Chr.Avro.Serialization;
using AvroReader = Chr.Avro.Serialization.BinaryReader;
using AvroWriter = Chr.Avro.Serialization.BinaryWriter;

namespace Serdemark.Adapters;

// It reads only from memory, so it has no stream API.
internal sealed class ChrAvroAdapter : IAdapter<ChrAvroRoot>
{
    private readonly BinarySerializer<ChrAvroRoot> serialize;
    private readonly BinaryDeserializer<ChrAvroRoot> deserialize;
    private readonly MemoryStream scratch = new();

    public ChrAvroAdapter()
    {
        using var json = typeof(ChrAvroRoot).Assembly.GetManifestResourceStream("dataset.avsc")!;
        var schema = new JsonSchemaReader().Read(json);
        serialize = new BinarySerializerBuilder().BuildDelegate<ChrAvroRoot>(schema);
        string? writerJson = Environment.GetEnvironmentVariable("SERDEMARK_WRITER_SCHEMA");
        var writerSchema = writerJson is null ? schema : new JsonSchemaReader().Read(writerJson);
        deserialize = new BinaryDeserializerBuilder().BuildDelegate<ChrAvroRoot>(writerSchema);
    }

    public byte[] Encode(ChrAvroRoot value)
    {
        scratch.SetLength(0);
        using (var writer = new AvroWriter(scratch))
        {
            serialize(value, writer);
        }
        return scratch.ToArray();
    }

    public ChrAvroRoot Decode(byte[] data)
    {
        var reader = new AvroReader(data);
        return deserialize(ref reader);
    }
}
