using ZeroFormatter;
using Mapping = Dataset.ZeroFormatter.Mapping;

namespace Serdemark.Adapters;

internal sealed class ZeroFormatterAdapter
    : IStreamAdapter<ZeroFormatterRoot>, ILazyAdapter<ZeroFormatterRoot, ZeroFormatterRoot>
{
    public byte[] Encode(ZeroFormatterRoot value) => ZeroFormatterSerializer.Serialize(value);

    public ZeroFormatterRoot Decode(byte[] data) => ReadAll(Open(data));

    public void Write(ZeroFormatterRoot value, Stream stream) => ZeroFormatterSerializer.Serialize(stream, value);

    public ZeroFormatterRoot Read(Stream stream) => ReadAll(ZeroFormatterSerializer.Deserialize<ZeroFormatterRoot>(stream));

    // The result is a proxy, which decodes a field only when it is read.
    public ZeroFormatterRoot Open(byte[] data) => ZeroFormatterSerializer.Deserialize<ZeroFormatterRoot>(data);

    public ZeroFormatterRoot ReadAll(ZeroFormatterRoot view) => Mapping.ReadAll(view);
}
