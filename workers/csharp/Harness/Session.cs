using System.Diagnostics;

namespace Serdemark;

/// <summary>One library and its values.</summary>
internal interface ISession
{
    void Load(string apiName, int count, WordReader words);

    Reply Encode(bool hold);

    Reply Decode(WordReader words, bool overwrite);

    IOperation Operation(string name);

    Reply Fixture(string name);
}

/// <summary>Leaves the library alone until the first value is encoded or decoded, so that this call is cold.</summary>
internal sealed class Session<T>(
    Func<WordReader, T> read, Action<WordWriter, T> spell, Func<string, IBenchmark<T>> setUp) : ISession
{
    private readonly Dictionary<string, IOperation> operations = [];
    private IBenchmark<T>? benchmark;
    private string api = "bytes";
    private WordReader source = new("");
    private T[] values = [];
    private byte[][] data = [];

    private IBenchmark<T> Benchmark => benchmark ??= setUp(api);

    public void Load(string apiName, int count, WordReader words)
    {
        api = apiName;
        source = words;
        values = new T[count];
        for (int index = 0; index < count; index++)
        {
            values[index] = words.TakeNull() ? default! : read(words);
        }
    }

    public Reply Encode(bool hold)
    {
        var outputs = new List<byte[]>();
        long? first = null;
        foreach (var value in values)
        {
            long start = Stopwatch.GetTimestamp();
            var (encoded, elapsed) = Benchmark.Encode(value, start);
            first ??= elapsed;
            outputs.Add(hold ? encoded : [.. encoded]);
        }
        var words = new WordWriter();
        outputs.ForEach(words.Write);
        return new Reply().Add("data", words).Add("first_ns", first ?? 0).Flag("held", hold);
    }

    public Reply Decode(WordReader words, bool overwrite)
    {
        var items = new List<byte[]>();
        while (!words.AtEnd)
        {
            items.Add(words.ReadBytes());
        }
        data = [.. items];
        operations.Remove("deserialize");
        operations.Remove("open");
        operations.Remove("to_plain");

        var output = new WordWriter();
        long? first = null;
        foreach (byte[] item in data)
        {
            long start = Stopwatch.GetTimestamp();
            var (decoded, elapsed) = overwrite ? Benchmark.DecodeAndOverwrite(item, start) : Benchmark.Decode(item, start);
            first ??= elapsed;
            spell(output, decoded);
        }
        return new Reply().Add("values", output).Add("first_ns", first ?? 0).Flag("overwritten", overwrite);
    }

    public IOperation Operation(string name)
    {
        if (!operations.TryGetValue(name, out var operation))
        {
            operations[name] = operation = Benchmark.Operation(name, values, data, spell);
        }
        return operation;
    }

    // A fixture changes its value, so it gets one of its own.
    public Reply Fixture(string name) => Benchmark.Fixture(name, read(source.FromStart()));
}
