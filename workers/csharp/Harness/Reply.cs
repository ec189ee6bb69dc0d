using System.Globalization;
using System.Text;

namespace Serdemark;

/// <summary>A flat JSON object, written without a JSON library.</summary>
internal sealed class Reply
{
    private readonly StringBuilder members = new();

    public Reply Add(string key, long number)
    {
        Start(key).Append(number);
        return this;
    }

    public Reply Add(string key, long[] numbers)
    {
        Start(key).Append('[').AppendJoin(',', numbers).Append(']');
        return this;
    }

    public Reply Add(string key, TokenWriter tokens)
    {
        Start(key).Append('"').Append(tokens.ToString()).Append('"');
        return this;
    }

    public Reply Add(string key, string text)
    {
        Start(key).Append('"');
        foreach (char character in text)
        {
            if (character is < ' ' or '"' or '\\')
            {
                members.Append(CultureInfo.InvariantCulture, $"\\u{(int)character:x4}");
            }
            else
            {
                members.Append(character);
            }
        }
        members.Append('"');
        return this;
    }

    /// <summary>Adds the key only if it is true.</summary>
    public Reply Flag(string key, bool isSet)
    {
        if (isSet)
        {
            Start(key).Append("true");
        }
        return this;
    }

    public void WriteTo(TextWriter output)
    {
        output.Write('{');
        output.Write(members);
        output.Write("}\n");
        output.Flush();
    }

    private StringBuilder Start(string key) =>
        members.Append(members.Length == 0 ? "\"" : ",\"").Append(key).Append("\":");
}
