using System.Runtime.Serialization;
using System.Text;

namespace Serdemark.Adapters;

internal sealed class DataContractXmlAdapter : ITextAdapter<ContractsRoot>, IStreamAdapter<ContractsRoot>, IUntypedAdapter
{
    private readonly DataContractSerializer serializer = new(typeof(ContractsRoot));

    public byte[] Encode(ContractsRoot value)
    {
        var stream = new MemoryStream();
        Write(value, stream);
        return stream.ToArray();
    }

    public ContractsRoot Decode(byte[] data) => Read(new MemoryStream(data));

    // The serializer works in UTF-8, so a string costs one more conversion.
    public string EncodeText(ContractsRoot value)
    {
        var stream = new MemoryStream();
        Write(value, stream);
        return Encoding.UTF8.GetString(stream.GetBuffer(), 0, (int)stream.Length);
    }

    public ContractsRoot DecodeText(string text) => Decode(Encoding.UTF8.GetBytes(text));

    public void Write(ContractsRoot value, Stream stream) => serializer.WriteObject(stream, value);

    public ContractsRoot Read(Stream stream) => (ContractsRoot)serializer.ReadObject(stream)!;

    public object? CopyUntyped(object value) =>
        new DataContractSerializer(typeof(object)).ReadObject(new MemoryStream(Encode((ContractsRoot)value)));
}
