using System.Globalization;
using System.Text;
using Jil;

namespace Serdemark.Adapters;

internal class JilAdapter<T>(Options? options = null) : ITextAdapter<T>, IStreamAdapter<T>
{
    public byte[] Encode(T value) => Encoding.UTF8.GetBytes(EncodeText(value));

    public T Decode(byte[] data) => DecodeText(Encoding.UTF8.GetString(data));

    public virtual string EncodeText(T value) => JSON.Serialize(value, options);

    public virtual T DecodeText(string text) => JSON.Deserialize<T>(text, options);

    public void Write(T value, Stream stream)
    {
        using var writer = new StreamWriter(stream);
        JSON.Serialize(value, writer, options);
    }

    public T Read(Stream stream)
    {
        using var reader = new StreamReader(stream);
        return JSON.Deserialize<T>(reader, options);
    }
}

// Jil generates one serializer for strings, and another for a TextWriter or TextReader.
internal sealed class JilStringWriterAdapter<T> : JilAdapter<T>
{
    public override string EncodeText(T value)
    {
        using var writer = new StringWriter(CultureInfo.InvariantCulture);
        JSON.Serialize(value, writer);
        return writer.ToString();
    }

    public override T DecodeText(string text)
    {
        using var reader = new StringReader(text);
        return JSON.Deserialize<T>(reader);
    }
}
