using System.Diagnostics;

namespace Serdemark;

/// <summary>A library that has been set up, with its own types hidden.</summary>
internal interface IBenchmark<TPlain>
{
    /// <summary>Encodes a value, and returns the nanoseconds elapsed since <paramref name="start"/>.</summary>
    (byte[] Data, long Elapsed) Encode(TPlain value, long start);

    /// <summary>Decodes a value, and returns the nanoseconds elapsed since <paramref name="start"/>.</summary>
    (TPlain Value, long Elapsed) Decode(byte[] data, long start);

    /// <summary>
    /// Decodes from a copy of the input, and overwrites that copy before the result is read.
    /// </summary>
    (TPlain Value, long Elapsed) DecodeAndOverwrite(byte[] data, long start);

    IOperation Operation(string name, TPlain[] values, byte[][] data, Action<TokenWriter, TPlain> write);

    Reply Fixture(string name, TPlain value);
}

/// <typeparam name="TPlain">The application's type.</typeparam>
/// <typeparam name="TMessage">The type that the library works on, which is usually the same.</typeparam>
/// <typeparam name="TView">What a lazy library opens.</typeparam>
internal sealed class Benchmark<TPlain, TMessage, TView>(IAdapter<TMessage> adapter, string apiName) : IBenchmark<TPlain>
    where TPlain : class
    where TMessage : class
{
    private readonly IApi<TMessage> api = Api.Of(adapter, apiName);
    private readonly IConverter<TPlain, TMessage>? converter = adapter as IConverter<TPlain, TMessage>;

    public (byte[] Data, long Elapsed) Encode(TPlain value, long start)
    {
        object output = api.Serialize(FromPlain(value));
        long elapsed = Clock.NanosecondsSince(start);
        return (api.ToBytes(output), elapsed);
    }

    public (TPlain Value, long Elapsed) Decode(byte[] data, long start)
    {
        long conversionStart = Stopwatch.GetTimestamp();
        object input = api.ToInput(data);
        start += Stopwatch.GetTimestamp() - conversionStart;
        var value = ToPlain(api.Deserialize(input));
        return (value, Clock.NanosecondsSince(start));
    }

    public (TPlain Value, long Elapsed) DecodeAndOverwrite(byte[] data, long start)
    {
        byte[] buffer = [.. data];
        var value = api.Deserialize(api.ToInput(buffer));
        for (int index = 0; index < buffer.Length; index++)
        {
            buffer[index] = (byte)~data[index];
        }
        return (ToPlain(value), Clock.NanosecondsSince(start));
    }

    public IOperation Operation(string name, TPlain[] values, byte[][] data, Action<TokenWriter, TPlain> write)
    {
        void WriteMessage(TokenWriter tokens, TMessage value) => write(tokens, ToPlain(value));

        return name switch
        {
            "serialize" => api.SerializeOperation(Array.ConvertAll(values, FromPlain)),
            "deserialize" => api.DeserializeOperation(data, WriteMessage),
            "from_plain" when converter is not null =>
                new Operation<TPlain, TMessage>(values, converter.FromPlain, "values", WriteMessage),
            "to_plain" when converter is not null =>
                new Operation<TMessage, TPlain>(Array.ConvertAll(data, adapter.Decode), converter.ToPlain, "values", write),
            "serialize_plain" when converter is not null =>
                new Operation<TPlain, byte[]>(values, value => adapter.Encode(converter.FromPlain(value)), "data", (tokens, output) => tokens.Write(output)),
            "deserialize_plain" when converter is not null =>
                new Operation<byte[], TPlain>(data, input => converter.ToPlain(adapter.Decode(input)), "values", write),
            "open" when adapter is ILazyAdapter<TMessage, TView> lazy =>
                new Operation<byte[], TView>(data, lazy.Open, "values", (tokens, view) => WriteMessage(tokens, lazy.ReadAll(view))),
            _ => throw new NotSupportedException($"the adapter has no operation {name}"),
        };
    }

    public Reply Fixture(string name, TPlain value) => Fixtures.Attempt(name, adapter, FromPlain(value));

    private TMessage FromPlain(TPlain value) => converter is null || value is null ? (TMessage)(object)value! : converter.FromPlain(value);

    private TPlain ToPlain(TMessage value) => converter is null || value is null ? (TPlain)(object)value! : converter.ToPlain(value);
}
