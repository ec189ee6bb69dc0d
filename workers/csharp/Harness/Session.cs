using System.Diagnostics;

namespace Serdemark;

/// <summary>One library and its values.</summary>
internal interface ISession
{
    void Load(string apiName, int count, TokenReader tokens);

    Reply Encode(bool hold);

    Reply Decode(TokenReader tokens, bool overwrite);

    IOperation Operation(string name);

    /// <summary>Returns an operation for one thread. Unless it shares the adapter, it sets up its own.</summary>
    IOperation OperationForThread(string name, bool isShared);

    Reply Fixture(string name);
}

/// <summary>
/// Defers the library's setup until the first encode or decode, so that this call is cold.
/// </summary>
internal sealed class Session<T>(
    Func<TokenReader, T> read, Action<TokenWriter, T> write, Func<string, IBenchmark<T>> setUp) : ISession
{
    private readonly Dictionary<string, IOperation> operations = [];
    private IBenchmark<T>? benchmark;
    private string api = "bytes";
    private TokenReader source = new("");
    private T[] values = [];
    private byte[][] data = [];

    private IBenchmark<T> Benchmark => benchmark ??= setUp(api);

    public void Load(string apiName, int count, TokenReader tokens)
    {
        api = apiName;
        source = tokens;
        values = new T[count];
        for (int index = 0; index < count; index++)
        {
            values[index] = tokens.TakeNull() ? default! : read(tokens);
        }
    }

    public Reply Encode(bool hold)
    {
        var outputs = new List<byte[]>();
        long? firstNanos = null;
        foreach (var value in values)
        {
            long start = Stopwatch.GetTimestamp();
            var (encoded, elapsed) = Benchmark.Encode(value, start);
            firstNanos ??= elapsed;
            outputs.Add(hold ? encoded : [.. encoded]);
        }
        var tokens = new TokenWriter();
        outputs.ForEach(tokens.Write);
        return new Reply().Add("data", tokens).Add("first_ns", firstNanos ?? 0).Flag("held", hold);
    }

    public Reply Decode(TokenReader tokens, bool overwrite)
    {
        var items = new List<byte[]>();
        while (!tokens.AtEnd)
        {
            items.Add(tokens.ReadBytes());
        }
        data = [.. items];
        operations.Remove("deserialize");
        operations.Remove("open");
        operations.Remove("to_plain");
        operations.Remove("deserialize_plain");

        var output = new TokenWriter();
        long? firstNanos = null;
        foreach (byte[] item in data)
        {
            long start = Stopwatch.GetTimestamp();
            var (decoded, elapsed) = overwrite ? Benchmark.DecodeAndOverwrite(item, start) : Benchmark.Decode(item, start);
            firstNanos ??= elapsed;
            write(output, decoded);
        }
        return new Reply().Add("values", output).Add("first_ns", firstNanos ?? 0).Flag("overwritten", overwrite);
    }

    public IOperation Operation(string name)
    {
        if (!operations.TryGetValue(name, out var operation))
        {
            operations[name] = operation = Benchmark.Operation(name, values, data, write);
        }
        return operation;
    }

    public IOperation OperationForThread(string name, bool isShared) =>
        (isShared ? Benchmark : setUp(api)).Operation(name, values, data, write);

    // Fixtures modify their value, so each gets a fresh copy.
    public Reply Fixture(string name) => Benchmark.Fixture(name, read(source.FromStart()));
}
