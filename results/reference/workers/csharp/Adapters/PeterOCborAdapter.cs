using Dataset.PeterOCbor;
using PeterO.Cbor;

namespace Serdemark.Adapters;

// A CBORObject is an untyped tree, so the calls start from plain types and end in them.
internal sealed class PeterOCborAdapter : IStreamAdapter<PlainRoot>
{
    public byte[] Encode(PlainRoot value) => ToTree(value).EncodeToBytes();

    public PlainRoot Decode(byte[] data) => Mapping.FromTree(CBORObject.DecodeFromBytes(data));

    public void Write(PlainRoot value, Stream stream) => ToTree(value).WriteTo(stream);

    public PlainRoot Read(Stream stream) => Mapping.FromTree(CBORObject.Read(stream));

    private static CBORObject ToTree(PlainRoot? value) => value is null ? CBORObject.Null : Mapping.ToTree(value);
}
