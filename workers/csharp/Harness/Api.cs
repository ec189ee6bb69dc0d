using System.Text;

namespace Serdemark;

/// <summary>One of an adapter's APIs, with the type of its input and output hidden.</summary>
internal interface IApi<T>
{
    object Serialize(T value);

    byte[] ToBytes(object output);

    object ToInput(byte[] data);

    T Deserialize(object input);

    IOperation SerializeOperation(T[] values);

    IOperation DeserializeOperation(byte[][] data, Action<TokenWriter, T> write);
}

internal static class Api
{
    public static IApi<T> Of<T>(IAdapter<T> adapter, string name) => (name, adapter) switch
    {
        ("bytes", _) => new Calls<T, byte[], byte[]>(adapter.Encode, adapter.Decode, data => data, data => data),
        ("text", ITextAdapter<T> text) => new Calls<T, string, string>(
            text.EncodeText, text.DecodeText, Encoding.UTF8.GetBytes, Encoding.UTF8.GetString),
        ("stream", IStreamAdapter<T> streams) => new Calls<T, MemoryStream, byte[]>(
            value =>
            {
                var stream = new MemoryStream();
                streams.Write(value, stream);
                return stream;
            },
            data => streams.Read(new MemoryStream(data, writable: false)),
            stream => stream.ToArray(),
            data => data),
        _ => throw new NotSupportedException($"the adapter has no {name} API"),
    };

    private sealed class Calls<T, TOutput, TInput>(
        Func<T, TOutput> serialize,
        Func<TInput, T> deserialize,
        Func<TOutput, byte[]> toBytes,
        Func<byte[], TInput> toInput) : IApi<T>
        where TOutput : class
        where TInput : class
    {
        public object Serialize(T value) => serialize(value);

        public byte[] ToBytes(object output) => toBytes((TOutput)output);

        public object ToInput(byte[] data) => toInput(data);

        public T Deserialize(object input) => deserialize((TInput)input);

        public IOperation SerializeOperation(T[] values) =>
            new Operation<T, TOutput>(values, serialize, "data", (tokens, output) => tokens.Write(toBytes(output)));

        public IOperation DeserializeOperation(byte[][] data, Action<TokenWriter, T> write) =>
            new Operation<TInput, T>(Array.ConvertAll(data, toInput.Invoke), deserialize, "values", write);
    }
}
