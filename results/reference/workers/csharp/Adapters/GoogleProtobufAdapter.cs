using Dataset.GoogleProtobuf;
using Google.Protobuf;

namespace Serdemark.Adapters;

// C# messages do not cache their size, so each call recomputes it.
internal sealed class GoogleProtobufAdapter : IStreamAdapter<GoogleProtobufRoot>, IConverter<PlainRoot, GoogleProtobufRoot>
{
    public byte[] Encode(GoogleProtobufRoot value) => value.ToByteArray();

    public GoogleProtobufRoot Decode(byte[] data) => GoogleProtobufRoot.Parser.ParseFrom(data);

    public void Write(GoogleProtobufRoot value, Stream stream) => value.WriteTo(stream);

    public GoogleProtobufRoot Read(Stream stream) => GoogleProtobufRoot.Parser.ParseFrom(stream);

    public GoogleProtobufRoot FromPlain(PlainRoot value) => Mapping.FromPlain(value);

    public PlainRoot ToPlain(GoogleProtobufRoot value) => Mapping.ToPlain(value);
}
