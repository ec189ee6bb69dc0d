using MemoryPack;

namespace Serdemark.Adapters;

internal sealed class MemoryPackAdapter : IStreamAdapter<MemoryPackRoot>
{
    public byte[] Encode(MemoryPackRoot value) => MemoryPackSerializer.Serialize(value);

    public MemoryPackRoot Decode(byte[] data) => MemoryPackSerializer.Deserialize<MemoryPackRoot>(data)!;

    // The stream API is asynchronous only. On a MemoryStream it completes synchronously.
    public void Write(MemoryPackRoot value, Stream stream) =>
        MemoryPackSerializer.SerializeAsync(stream, value).AsTask().GetAwaiter().GetResult();

    public MemoryPackRoot Read(Stream stream)
    {
        var task = MemoryPackSerializer.DeserializeAsync<MemoryPackRoot>(stream);
        return (task.IsCompleted ? task.Result : task.AsTask().GetAwaiter().GetResult())!;
    }
}
