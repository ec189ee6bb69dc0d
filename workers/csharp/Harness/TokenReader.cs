using System.Globalization;
using System.Text;

namespace Serdemark;

/// <summary>Reads values from protocol tokens. Every string is a distinct object.</summary>
internal sealed class TokenReader(string text)
{
    private static readonly CultureInfo Invariant = CultureInfo.InvariantCulture;
    private int position;

    public bool AtEnd => position >= text.Length;

    public TokenReader FromStart() => new(text);

    /// <summary>Consumes the next token if it is <c>null</c>.</summary>
    public bool TakeNull()
    {
        bool isNull = text[position] == 'n';
        if (isNull)
        {
            Take();
        }
        return isNull;
    }

    public ReadOnlySpan<char> Take()
    {
        int end = text.IndexOf(' ', position);
        var token = text.AsSpan()[position..(end < 0 ? text.Length : end)];
        position += token.Length + 1;
        return token;
    }

    public bool ReadBool() => Take() is "1";

    public int ReadInt32() => int.Parse(Take(), Invariant);

    public uint ReadUint32() => uint.Parse(Take(), Invariant);

    public long ReadInt64() => long.Parse(Take(), Invariant);

    public ulong ReadUint64() => ulong.Parse(Take(), Invariant);

    public float ReadFloat32() => BitConverter.UInt32BitsToSingle(uint.Parse(Take(), NumberStyles.HexNumber, Invariant));

    public double ReadFloat64() => BitConverter.UInt64BitsToDouble(ulong.Parse(Take(), NumberStyles.HexNumber, Invariant));

    public byte[] ReadBytes() => Convert.FromHexString(Take()[1..]);

    public string ReadString() => Encoding.UTF8.GetString(ReadBytes());

    public DateTime ReadTimestamp(long ticksPerUnit) => DateTime.UnixEpoch.AddTicks(ReadInt64() * ticksPerUnit);

    /// <summary>Reads any JSON value, whose first token gives its type.</summary>
    public object? ReadAny() => Take() switch
    {
        "b" => ReadBool(),
        "i" => ReadInt64(),
        "d" => ReadFloat64(),
        "s" => ReadString(),
        "a" => ReadList(ReadAny),
        "o" => ReadMap(ReadAny),
        _ => null,
    };

    public List<T> ReadList<T>(Func<T> readItem)
    {
        int count = ReadInt32();
        var items = new List<T>(count);
        while (items.Count < count)
        {
            items.Add(readItem());
        }
        return items;
    }

    public Dictionary<string, T> ReadMap<T>(Func<T> readValue)
    {
        int count = ReadInt32();
        var entries = new Dictionary<string, T>(count);
        while (entries.Count < count)
        {
            entries.Add(ReadString(), readValue());
        }
        return entries;
    }
}
