namespace Serdemark;

/// <summary>A library's <c>bytes</c> API. The adapter's constructor sets the library up.</summary>
internal interface IAdapter<T>
{
    byte[] Encode(T value);

    T Decode(byte[] data);
}

/// <summary>The <c>text</c> API.</summary>
internal interface ITextAdapter<T> : IAdapter<T>
{
    string EncodeText(T value);

    T DecodeText(string text);
}

/// <summary>The <c>stream</c> API. Each call gets a new stream.</summary>
internal interface IStreamAdapter<T> : IAdapter<T>
{
    void Write(T value, Stream stream);

    T Read(Stream stream);
}

/// <summary>For a library that can write a value, and read it back without being told its class.</summary>
internal interface IUntypedAdapter
{
    object? CopyUntyped(object value);
}

/// <summary>For a library with its own classes: converts from and to the application's.</summary>
internal interface IConverter<TPlain, TMessage>
{
    TMessage FromPlain(TPlain value);

    TPlain ToPlain(TMessage value);
}

/// <summary>For a lazy format: the two stages of decoding.</summary>
internal interface ILazyAdapter<T, TView> : IAdapter<T>
{
    TView Open(byte[] data);

    T ReadAll(TView view);
}
