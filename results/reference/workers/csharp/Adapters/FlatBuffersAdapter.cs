using Dataset.FlatBuffers;
using Google.FlatBuffers;

namespace Serdemark.Adapters;

// Building is the encoding, so the calls take and return plain types.
internal sealed class FlatBuffersAdapter : ILazyAdapter<PlainRoot, FlatBuffersRoot>
{
    private readonly FlatBufferBuilder builder = new(1024);

    public byte[] Encode(PlainRoot value)
    {
        builder.Clear();
        builder.Finish(Mapping.Build(builder, value).Value);
        return builder.SizedByteArray();
    }

    public PlainRoot Decode(byte[] data) => ReadAll(Open(data));

    // Its Verifier stores positions in 16 bits, so past 32 kB it prints an exception for each field and skips it.
    public FlatBuffersRoot Open(byte[] data) => Mapping.Open(new ByteBuffer(data));

    public PlainRoot ReadAll(FlatBuffersRoot view) => Mapping.ReadAll(view);
}
