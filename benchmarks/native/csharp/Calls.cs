using System.Text.Json;
using System.Text.Json.Serialization;
using BenchmarkDotNet.Attributes;
using MessagePack;

namespace Native;

public class PersonCalls() : Calls<Person>("person");

public class ColorGroupCalls() : Calls<ColorGroup>("colorgroup");

public abstract class Calls<T>
{
    private readonly T[] values;
    private readonly byte[][] json;
    private readonly byte[][] packed;
    private int cursor;

    protected Calls(string dataset)
    {
        string path = Path.Combine(Environment.GetEnvironmentVariable("DATASETS")!, dataset, "values.jsonl");
        values = [.. File.ReadLines(path).Select(line => JsonSerializer.Deserialize<T>(line)!)];
        json = [.. values.Select(value => JsonSerializer.SerializeToUtf8Bytes(value))];
        packed = [.. values.Select(value => MessagePackSerializer.Serialize(value))];
    }

    [Benchmark]
    public byte[] JsonSerialize() => JsonSerializer.SerializeToUtf8Bytes(values[Next()]);

    [Benchmark]
    public T? JsonDeserialize() => JsonSerializer.Deserialize<T>(json[Next()]);

    [Benchmark]
    public byte[] PackSerialize() => MessagePackSerializer.Serialize(values[Next()]);

    [Benchmark]
    public T PackDeserialize() => MessagePackSerializer.Deserialize<T>(packed[Next()]);

    // Each dataset's value count is a power of two.
    private int Next() => cursor++ & (values.Length - 1);
}

[MessagePackObject]
public sealed class Person
{
    [Key(0)] public int Age { get; set; }
    [Key(1)] public DateTime Birthday { get; set; }
    [Key(2)] public string? Name { get; set; }
    [Key(3)] public List<Document>? Documents { get; set; }
}

[MessagePackObject]
public sealed class Document
{
    [Key(0)] public int Id { get; set; }
    [Key(1)] public string? Name { get; set; }
    [Key(2)] public string? Content { get; set; }
    [Key(3)] public DateTime ExpirationDate { get; set; }
}

[MessagePackObject]
public sealed class ColorGroup
{
    [Key(0), JsonPropertyName("id")] public int Id { get; set; }
    [Key(1), JsonPropertyName("name")] public string? Name { get; set; }
    [Key(2), JsonPropertyName("colors")] public List<string>? Colors { get; set; }
}
