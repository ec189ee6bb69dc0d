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

    public byte[] Encode(XmlRoot value)
    {
        var stream = new MemoryStream();
        Write(value, stream);
        return stream.ToArray();
    }

    public XmlRoot Decode(byte[] data) => Read(new MemoryStream(data));

    public string EncodeText(XmlRoot value)
    {
        var text = new StringBuilder();
        using (var writer = XmlWriter.Create(text, settings))
        {
            serializer.Serialize(writer, value);
        }
        return text.ToString();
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
