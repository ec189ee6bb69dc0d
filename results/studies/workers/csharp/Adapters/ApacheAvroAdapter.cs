using Avro;
using Avro.IO;
using Avro.Specific;
using Mapping = Dataset.ApacheAvro.Mapping;

namespace Serdemark.Adapters;

internal sealed class ApacheAvroAdapter : IStreamAdapter<ApacheAvroRoot>, IConverter<PlainRoot, ApacheAvroRoot>
{
    // These resolve the schema once. SpecificWriter and SpecificReader walk it on every call.
    private readonly SpecificDatumWriter<ApacheAvroRoot> writer = new(ApacheAvroRoot._SCHEMA);
    private readonly SpecificDatumReader<ApacheAvroRoot> reader = new(WriterSchema(), ApacheAvroRoot._SCHEMA);

    private readonly MemoryStream scratch = new();

    public byte[] Encode(ApacheAvroRoot value)
    {
        scratch.SetLength(0);
        Write(value, scratch);
        return scratch.ToArray();
    }

    public ApacheAvroRoot Decode(byte[] data) => Read(new MemoryStream(data));

    public void Write(ApacheAvroRoot value, Stream stream) => writer.Write(value, new BinaryEncoder(stream));

    public ApacheAvroRoot Read(Stream stream) => reader.Read(null!, new BinaryDecoder(stream));

    public ApacheAvroRoot FromPlain(PlainRoot value) => Mapping.FromPlain(value);

    public PlainRoot ToPlain(ApacheAvroRoot value) => Mapping.ToPlain(value);

    // Its reader matches records by their full names, so add the classes' namespace to the writer's schema.
    private static Schema WriterSchema() => Environment.GetEnvironmentVariable("SERDEMARK_WRITER_SCHEMA") is { } json
        ? Schema.Parse(json.Insert(1, $"\"namespace\": \"{typeof(ApacheAvroRoot).Namespace}\", "))
        : ApacheAvroRoot._SCHEMA;
}
