using Dataset.FlatBuffers;
using Google.FlatBuffers;

namespace Serdemark.Adapters;

// Building is the encoding, so the calls start from plain types and end in them.
internal sealed class FlatBuffersAdapter : ILazyAdapter<PlainRoot, FlatBuffersRoot>
{
    public byte[] Encode(PlainRoot value)
    {
        var builder = new FlatBufferBuilder(1024);
        builder.Finish(Mapping.Build(builder, value).Value);
        return builder.SizedByteArray();
    }

    public PlainRoot Decode(byte[] data) => ReadAll(Open(data));

    public FlatBuffersRoot Open(byte[] data) => Mapping.Open(new ByteBuffer(data));

    public PlainRoot ReadAll(FlatBuffersRoot view) => Mapping.ReadAll(view);
}
