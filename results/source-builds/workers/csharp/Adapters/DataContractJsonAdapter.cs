using System.Globalization;
using System.Runtime.Serialization;
using System.Runtime.Serialization.Json;
using System.Text;

namespace Serdemark.Adapters;

internal sealed class DataContractJsonAdapter : ITextAdapter<ContractsRoot>, IStreamAdapter<ContractsRoot>
{
    private readonly DataContractJsonSerializer serializer = new(typeof(ContractsRoot), new DataContractJsonSerializerSettings
    {
        UseSimpleDictionaryFormat = true,
        // The default, \/Date(ms)\/, holds only milliseconds.
        DateTimeFormat = Features.Microseconds ? new DateTimeFormat("O") { DateTimeStyles = DateTimeStyles.RoundtripKind } : null,
    });

    private readonly MemoryStream scratch = new();

    public byte[] Encode(ContractsRoot value)
    {
        scratch.SetLength(0);
        Write(value, scratch);
        return scratch.ToArray();
    }

    public ContractsRoot Decode(byte[] data) => Read(new MemoryStream(data));

    // The serializer works in UTF-8, so a string costs one more conversion.
    public string EncodeText(ContractsRoot value)
    {
        scratch.SetLength(0);
        Write(value, scratch);
        return Encoding.UTF8.GetString(scratch.GetBuffer(), 0, (int)scratch.Length);
    }

    public ContractsRoot DecodeText(string text) => Decode(Encoding.UTF8.GetBytes(text));

    public void Write(ContractsRoot value, Stream stream) => serializer.WriteObject(stream, value);

    public ContractsRoot Read(Stream stream) => (ContractsRoot)serializer.ReadObject(stream)!;
}
