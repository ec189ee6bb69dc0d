using System.Text;
using NetJSON;

namespace Serdemark.Adapters;

// Its TextWriter and TextReader overloads only wrap the string API, so it has no stream API.
internal sealed class NetJsonAdapter : ITextAdapter<NetJsonRoot>
{
    // By default it writes dates as ticks with no zone, enums as numbers, and omits zeros and nulls.
    private readonly NetJSONSettings settings = new()
    {
        DateFormat = NetJSONDateFormat.ISO,
        TimeZoneFormat = NetJSONTimeZoneFormat.Utc,
        // It cannot read an optional enum by name.
        UseEnumString = !Features.OptionalEnum,
        SkipDefaultValue = false,
    };

    public byte[] Encode(NetJsonRoot value) => Encoding.UTF8.GetBytes(EncodeText(value));

    public NetJsonRoot Decode(byte[] data) => DecodeText(Encoding.UTF8.GetString(data));

    public string EncodeText(NetJsonRoot value) => NetJSON.NetJSON.Serialize(value, settings);

    public NetJsonRoot DecodeText(string text) => NetJSON.NetJSON.Deserialize<NetJsonRoot>(text, settings);
}
