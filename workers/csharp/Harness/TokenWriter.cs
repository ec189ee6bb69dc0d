using System.Collections;
using System.Globalization;
using System.Text;

namespace Serdemark;

/// <summary>Writes values as protocol tokens, without coercion.</summary>
internal sealed class TokenWriter
{
    private static readonly CultureInfo Invariant = CultureInfo.InvariantCulture;
    private readonly StringBuilder text = new();

    public void Write(bool value) => WriteToken(value ? "1" : "0");

    public void Write(int value) => Write((long)value);

    public void Write(uint value) => Write((long)value);

    public void Write(long value) => WriteToken(value.ToString(Invariant));

    public void Write(ulong value) => WriteToken(value.ToString(Invariant));

    public void Write(float value) => WriteToken(BitConverter.SingleToUInt32Bits(value).ToString("x8", Invariant));

    public void Write(double value) => WriteToken(BitConverter.DoubleToUInt64Bits(value).ToString("x16", Invariant));

    public void Write(byte[]? value) => WriteToken(value is null ? "null" : "x" + Hex(value));

    public void Write(string? value) => Write(value is null ? null : Encoding.UTF8.GetBytes(value));

    public void Write(DateTime value, long ticksPerUnit)
    {
        if (value.Kind == DateTimeKind.Unspecified)
        {
            WriteToken("!" + Hex(Encoding.UTF8.GetBytes(value.ToString("O", Invariant) + " with no zone")));
            return;
        }
        Write((value.ToUniversalTime().Ticks / ticksPerUnit) - (DateTime.UnixEpoch.Ticks / ticksPerUnit));
    }

    /// <summary>Writes any JSON value, in whichever types a library chose for its numbers and collections.</summary>
    public void WriteAny(object? value)
    {
        switch (value)
        {
            case null:
                WriteToken("null");
                break;
            case bool flag:
                WriteToken("b");
                Write(flag);
                break;
            case sbyte or byte or short or ushort or int or uint or long or ulong:
                WriteToken(string.Create(Invariant, $"i {value}"));
                break;
            case double number:
                WriteToken("d");
                Write(number);
                break;
            case string characters:
                WriteToken("s");
                Write(characters);
                break;
            case IDictionary entries:
                WriteToken("o");
                WriteMap(entries.Keys.Cast<string>().ToDictionary(key => key, key => entries[key]), WriteAny);
                break;
            case IList items:
                WriteToken("a");
                WriteList(items.Cast<object?>().ToList(), WriteAny);
                break;
            default:
                WriteToken("!" + Hex(Encoding.UTF8.GetBytes($"{value.GetType().Name} {value}")));
                break;
        }
    }

    public void WriteOptional<T>(T? value, Action<T> write)
        where T : struct
    {
        if (value is { } present)
        {
            write(present);
        }
        else
        {
            WriteToken("null");
        }
    }

    public void WriteList<T>(ICollection<T>? items, Action<T> writeItem)
    {
        WriteToken(items?.Count.ToString(Invariant) ?? "null");
        foreach (var item in items ?? [])
        {
            writeItem(item);
        }
    }

    public void WriteMap<T>(IDictionary<string, T>? entries, Action<T> writeValue) => WriteList(entries, entry =>
    {
        Write(entry.Key);
        writeValue(entry.Value);
    });

    /// <summary>Starts a record, and returns whether its fields should follow.</summary>
    public bool StartRecord(object? record)
    {
        WriteToken(record is null ? "null" : "r");
        return record is not null;
    }

    public override string ToString() => text.ToString();

    // Convert.ToHexStringLower is missing from .NET 8.
    private static string Hex(byte[] bytes) => Convert.ToHexString(bytes).ToLower(Invariant);

    private void WriteToken(string token) => text.Append(text.Length == 0 ? "" : " ").Append(token);
}
