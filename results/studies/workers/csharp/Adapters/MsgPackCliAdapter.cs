using MsgPack;
using MsgPack.Serialization;

namespace Serdemark.Adapters;

internal sealed class MsgPackCliAdapter(SerializationMethod method) : IStreamAdapter<MsgPackCliRoot>
{
    // Write enums by value, as the other MessagePack libraries do. The default is by name.
    private readonly MessagePackSerializer<MsgPackCliRoot> serializer = new SerializationContext(PackerCompatibilityOptions.None)
    {
        SerializationMethod = method,
        EnumSerializationOptions = { SerializationMethod = EnumSerializationMethod.ByUnderlyingValue },
    }.GetSerializer<MsgPackCliRoot>();

    public static MsgPackCliAdapter Arrays() => new(SerializationMethod.Array);

    public static MsgPackCliAdapter Maps() => new(SerializationMethod.Map);

    public byte[] Encode(MsgPackCliRoot value) => serializer.PackSingleObject(value);

    public MsgPackCliRoot Decode(byte[] data) => serializer.UnpackSingleObject(data);

    public void Write(MsgPackCliRoot value, Stream stream) => serializer.Pack(stream, value);

    public MsgPackCliRoot Read(Stream stream) => serializer.Unpack(stream);
}
