using System.Diagnostics;

namespace Serdemark;

/// <summary>One library and its values.</summary>
internal interface ISession
{
    void Load(string apiName, int count, WordReader words);

    Reply Encode();

    Reply Decode(WordReader words);

    IOperation Operation(string name);

    Reply Fixture(string name);
}

/// <summary>Leaves the library alone until the first value is encoded or decoded, so that this call is cold.</summary>
internal sealed class Session<T>(
    Func<WordReader, T> read, Action<WordWriter, T> spell, Func<string, IContestant<T>> setUp) : ISession
{
    private readonly Dictionary<string, IOperation> operations = [];
    private IContestant<T>? contestant;
    private string api = "bytes";
    private WordReader source = new("");
    private T[] values = [];
    private byte[][] data = [];

    private IContestant<T> Contestant => contestant ??= setUp(api);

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

    public Reply Encode()
    {
        var output = new WordWriter();
        long? first = null;
        foreach (var value in values)
        {
            long start = Stopwatch.GetTimestamp();
            var (encoded, elapsed) = Contestant.Encode(value, start);
            first ??= elapsed;
            output.Write(encoded);
        }
        return new Reply().Add("data", output).Add("first_ns", first ?? 0);
    }

    public Reply Decode(WordReader words)
    {
        var items = new List<byte[]>();
        while (!words.AtEnd)
        {
            items.Add(words.ReadBytes());
        }
        data = [.. items];
        operations.Remove("deserialize");
        operations.Remove("open");

        var output = new WordWriter();
        long? first = null;
        foreach (byte[] item in data)
        {
            long start = Stopwatch.GetTimestamp();
            var (decoded, elapsed) = Contestant.Decode(item, start);
            first ??= elapsed;
            spell(output, decoded);
        }
        return new Reply().Add("values", output).Add("first_ns", first ?? 0);
    }

    public IOperation Operation(string name)
    {
        if (!operations.TryGetValue(name, out var operation))
        {
            operations[name] = operation = Contestant.Operation(name, values, data, spell);
        }
        return operation;
    }

    // A fixture changes its value, so it gets one of its own.
    public Reply Fixture(string name) => Contestant.Fixture(name, read(source.FromStart()));
}
