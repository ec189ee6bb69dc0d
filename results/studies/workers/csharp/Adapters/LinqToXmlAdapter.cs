using System.Text;
using System.Xml;
using System.Xml.Linq;
using Dataset.LinqToXml;

namespace Serdemark.Adapters;

// An XElement is an untyped tree, so the calls take and return plain types.
internal sealed class LinqToXmlAdapter : ITextAdapter<PlainRoot>, IStreamAdapter<PlainRoot>, IUntypedAdapter
{
    // Entitize keeps a carriage return from being read back as a line feed.
    private readonly XmlWriterSettings settings = new()
    {
        Encoding = new UTF8Encoding(encoderShouldEmitUTF8Identifier: false),
        NewLineHandling = NewLineHandling.Entitize,
        OmitXmlDeclaration = true,
    };

    private readonly MemoryStream scratch = new();
    private readonly StringBuilder scratchText = new();

    public byte[] Encode(PlainRoot value)
    {
        scratch.SetLength(0);
        Write(value, scratch);
        return scratch.ToArray();
    }

    public PlainRoot Decode(byte[] data) => Read(new MemoryStream(data));

    public string EncodeText(PlainRoot value)
    {
        using (var writer = XmlWriter.Create(scratchText.Clear(), settings))
        {
            Mapping.ToElement(value).WriteTo(writer);
        }
        return scratchText.ToString();
    }

    public PlainRoot DecodeText(string text) => Mapping.FromElement(XElement.Parse(text, LoadOptions.PreserveWhitespace));

    public void Write(PlainRoot value, Stream stream)
    {
        using var writer = XmlWriter.Create(stream, settings);
        Mapping.ToElement(value).WriteTo(writer);
    }

    public PlainRoot Read(Stream stream) => Mapping.FromElement(XElement.Load(stream, LoadOptions.PreserveWhitespace));

    public object? CopyUntyped(object value) => XElement.Parse(EncodeText((PlainRoot)value));
}
