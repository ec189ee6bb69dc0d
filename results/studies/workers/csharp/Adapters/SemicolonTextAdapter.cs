using System.Text;
using Dataset.SemicolonText;

namespace Serdemark.Adapters;

internal sealed class SemicolonTextAdapter : ITextAdapter<PlainRoot>
{
    private readonly StringBuilder scratch = new();

    public byte[] Encode(PlainRoot value) => Encoding.UTF8.GetBytes(EncodeText(value));

    public PlainRoot Decode(byte[] data) => DecodeText(Encoding.UTF8.GetString(data));

    public string EncodeText(PlainRoot value)
    {
        Mapping.AppendRows(scratch.Clear(), value);
        return scratch.ToString();
    }

    // Decoding is only for verification, and is never timed.
    public PlainRoot DecodeText(string text) => Mapping.FromRows(text.Split("\r\n")[..^1].Select(Cells));

    private static string[] Cells(string line)
    {
        string[] cells = line.Split(';');
        return cells.Length == Mapping.Columns ? cells : throw new FormatException("a cell holds a separator");
    }
}
