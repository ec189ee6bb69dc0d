using Avro;
using Avro.Generic;
using Avro.IO;

namespace Serdemark.Adapters;

/// <summary>Reads and rewrites messages of the user's schema.</summary>
internal sealed class ApacheAvroTranscoder : IAdapter<PlainRoot>
{
    private readonly GenericDatumReader<object> reader = new(SchemaIn("SERDEMARK_WRITER_FILE"), SchemaIn("SERDEMARK_READER_FILE"));

    public byte[] Encode(PlainRoot value) => value.Data;

    public PlainRoot Decode(byte[] data)
    {
        object value = reader.Read(null!, new BinaryDecoder(new MemoryStream(data)));
        using var output = new MemoryStream();
        new GenericDatumWriter<object>(reader.ReaderSchema).Write(value, new BinaryEncoder(output));
        return new PlainRoot { Data = output.ToArray() };
    }

    private static Schema SchemaIn(string variable) => Schema.Parse(File.ReadAllText(Environment.GetEnvironmentVariable(variable)!));
}
