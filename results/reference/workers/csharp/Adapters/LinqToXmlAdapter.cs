using System.Text;
using System.Xml;
using System.Xml.Linq;
using Dataset.LinqToXml;

namespace Serdemark.Adapters;

// An XElement is an untyped tree, so the calls start from plain types and end in them.
internal sealed class LinqToXmlAdapter : ITextAdapter<PlainRoot>, IStreamAdapter<PlainRoot>, IUntypedAdapter
{
    // Entitize keeps a carriage return from being read back as a line feed.
    private readonly XmlWriterSettings settings = new()
    {
        Encoding = new UTF8Encoding(encoderShouldEmitUTF8Identifier: false),
        NewLineHandling = NewLineHandling.Entitize,
        OmitXmlDeclaration = true,
    };

    public byte[] Encode(PlainRoot value)
    {
        var stream = new MemoryStream();
        Write(value, stream);
        return stream.ToArray();
    }

    public PlainRoot Decode(byte[] data) => Read(new MemoryStream(data));

    public string EncodeText(PlainRoot value)
    {
        var text = new StringBuilder();
        using (var writer = XmlWriter.Create(text, settings))
        {
            Mapping.ToElement(value).WriteTo(writer);
        }
        return text.ToString();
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
