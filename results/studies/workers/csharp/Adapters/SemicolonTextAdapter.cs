using System.Text;
using Dataset.SemicolonText;

namespace Serdemark.Adapters;

internal sealed class SemicolonTextAdapter : ITextAdapter<PlainRoot>
{
    public byte[] Encode(PlainRoot value) => Encoding.UTF8.GetBytes(EncodeText(value));

    public PlainRoot Decode(byte[] data) => DecodeText(Encoding.UTF8.GetString(data));

    public string EncodeText(PlainRoot value)
    {
        var text = new StringBuilder();
        Mapping.AppendRows(text, value);
        return text.ToString();
    }

    // Only the proof reads. This is never timed.
    public PlainRoot DecodeText(string text) => Mapping.FromRows(text.Split("\r\n")[..^1].Select(Cells));

    private static string[] Cells(string line)
    {
        string[] cells = line.Split(';');
        return cells.Length == Mapping.Columns ? cells : throw new FormatException("a cell holds a separator");
    }
}
