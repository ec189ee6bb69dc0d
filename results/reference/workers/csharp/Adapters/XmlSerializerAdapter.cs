using System.Text;
using System.Xml;
using System.Xml.Serialization;

namespace Serdemark.Adapters;

internal sealed class XmlSerializerAdapter : ITextAdapter<XmlRoot>, IStreamAdapter<XmlRoot>, IUntypedAdapter
{
    private readonly XmlSerializer serializer = new(typeof(XmlRoot));

    // Entitize keeps a carriage return from being read back as a line feed.
    private readonly XmlWriterSettings settings = new()
    {
        Encoding = new UTF8Encoding(encoderShouldEmitUTF8Identifier: false),
        NewLineHandling = NewLineHandling.Entitize,
        OmitXmlDeclaration = true,
    };

    private readonly MemoryStream scratch = new();
    private readonly StringBuilder scratchText = new();

    public byte[] Encode(XmlRoot value)
    {
        scratch.SetLength(0);
        Write(value, scratch);
        return scratch.ToArray();
    }

    public XmlRoot Decode(byte[] data) => Read(new MemoryStream(data));

    public string EncodeText(XmlRoot value)
    {
        using (var writer = XmlWriter.Create(scratchText.Clear(), settings))
        {
            serializer.Serialize(writer, value);
        }
        return scratchText.ToString();
    }

    public XmlRoot DecodeText(string text)
    {
        using var reader = XmlReader.Create(new StringReader(text));
        return (XmlRoot)serializer.Deserialize(reader)!;
    }

    public void Write(XmlRoot value, Stream stream)
    {
        using var writer = XmlWriter.Create(stream, settings);
        serializer.Serialize(writer, value);
    }

    public XmlRoot Read(Stream stream)
    {
        using var reader = XmlReader.Create(stream);
        return (XmlRoot)serializer.Deserialize(reader)!;
    }

    public object? CopyUntyped(object value)
    {
        using var reader = XmlReader.Create(new MemoryStream(Encode((XmlRoot)value)));
        return new XmlSerializer(typeof(object)).Deserialize(reader);
    }
}
