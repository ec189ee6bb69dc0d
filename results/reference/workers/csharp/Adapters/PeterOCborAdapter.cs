using Dataset.PeterOCbor;
using PeterO.Cbor;

namespace Serdemark.Adapters;

// A CBORObject is an untyped tree, so the calls take and return plain types.
internal sealed class PeterOCborAdapter : IStreamAdapter<PlainRoot>
{
    private readonly MemoryStream scratch = new();

    // EncodeToBytes does the same, but grows a new stream in each call.
    public byte[] Encode(PlainRoot value)
    {
        scratch.SetLength(0);
        Write(value, scratch);
        return scratch.ToArray();
    }

    public PlainRoot Decode(byte[] data) => Mapping.FromTree(CBORObject.DecodeFromBytes(data));

    public void Write(PlainRoot value, Stream stream) => ToTree(value).WriteTo(stream);

    public PlainRoot Read(Stream stream) => Mapping.FromTree(CBORObject.Read(stream));

    private static CBORObject ToTree(PlainRoot? value) => value is null ? CBORObject.Null : Mapping.ToTree(value);
}
