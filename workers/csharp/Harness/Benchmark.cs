using System.Diagnostics;

namespace Serdemark;

/// <summary>A library that has been set up, with its own types hidden.</summary>
internal interface IBenchmark<TPlain>
{
    /// <summary>Encodes a value, and tells the nanoseconds from <paramref name="start"/> to the end of that.</summary>
    (byte[] Data, long Elapsed) Encode(TPlain value, long start);

    /// <summary>Decodes a value, and tells the nanoseconds from <paramref name="start"/> to the end of that.</summary>
    (TPlain Value, long Elapsed) Decode(byte[] data, long start);

    /// <summary>Decodes from an array of its own, and changes every byte of that before the result is read.</summary>
    (TPlain Value, long Elapsed) DecodeAndOverwrite(byte[] data, long start);

    IOperation Operation(string name, TPlain[] values, byte[][] data, Action<WordWriter, TPlain> spell);

    Reply Fixture(string name, TPlain value);
}

/// <typeparam name="TPlain">The application's type.</typeparam>
/// <typeparam name="TOwn">The type that the library works on, which is mostly the same.</typeparam>
/// <typeparam name="TView">What a lazy library opens.</typeparam>
internal sealed class Benchmark<TPlain, TOwn, TView>(IAdapter<TOwn> adapter, string apiName) : IBenchmark<TPlain>
    where TPlain : class
    where TOwn : class
{
    private readonly IApi<TOwn> api = Api.Of(adapter, apiName);
    private readonly IConverter<TPlain, TOwn>? converter = adapter as IConverter<TPlain, TOwn>;

    public (byte[] Data, long Elapsed) Encode(TPlain value, long start)
    {
        object output = api.Serialize(FromPlain(value));
        long elapsed = Clock.NanosecondsSince(start);
        return (api.ToBytes(output), elapsed);
    }

    public (TPlain Value, long Elapsed) Decode(byte[] data, long start)
    {
        long paused = Stopwatch.GetTimestamp();
        object input = api.ToInput(data);
        start += Stopwatch.GetTimestamp() - paused;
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

    public IOperation Operation(string name, TPlain[] values, byte[][] data, Action<WordWriter, TPlain> spell)
    {
        void SpellOwn(WordWriter words, TOwn value) => spell(words, ToPlain(value));

        return name switch
        {
            "serialize" => api.Serializing(Array.ConvertAll(values, FromPlain)),
            "deserialize" => api.Deserializing(data, SpellOwn),
            "from_plain" when converter is not null =>
                new Operation<TPlain, TOwn>(values, converter.FromPlain, "values", SpellOwn),
            "to_plain" when converter is not null =>
                new Operation<TOwn, TPlain>(Array.ConvertAll(data, adapter.Decode), converter.ToPlain, "values", spell),
            "open" when adapter is ILazyAdapter<TOwn, TView> lazy =>
                new Operation<byte[], TView>(data, lazy.Open, "values", (words, view) => SpellOwn(words, lazy.ReadAll(view))),
            _ => throw new NotSupportedException($"the adapter has no operation {name}"),
        };
    }

    public Reply Fixture(string name, TPlain value) => Fixtures.Attempt(name, adapter, FromPlain(value));

    private TOwn FromPlain(TPlain value) => converter is null || value is null ? (TOwn)(object)value! : converter.FromPlain(value);

    private TPlain ToPlain(TOwn value) => converter is null || value is null ? (TPlain)(object)value! : converter.ToPlain(value);
}
