package serdemark.adapters;

import java.io.InputStream;
import java.io.OutputStream;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.thrift.TBase;
import org.apache.thrift.TDeserializer;
import org.apache.thrift.TException;
import org.apache.thrift.TSerializer;
import org.apache.thrift.protocol.TProtocolFactory;
import org.apache.thrift.transport.TIOStreamTransport;
import org.apache.thrift.transport.TTransportException;
import serdemark.Adapter;

public final class ThriftAdapter<P, T extends TBase<T, ?>> implements Adapter.Streaming<T>, Adapter.Converting<P, T> {
  private final TProtocolFactory protocols;
  private final TSerializer serializer;
  private final TDeserializer deserializer;
  private final Supplier<T> create;
  private final Function<P, T> fromPlain;
  private final Function<T, P> toPlain;

  public ThriftAdapter(
      TProtocolFactory protocols, Supplier<T> create, Function<P, T> fromPlain, Function<T, P> toPlain) {
    try {
      serializer = new TSerializer(protocols);
      deserializer = new TDeserializer(protocols);
    } catch (TTransportException error) {
      throw new IllegalStateException(error);
    }
    this.protocols = protocols;
    this.create = create;
    this.fromPlain = fromPlain;
    this.toPlain = toPlain;
  }

  @Override
  public byte[] encode(T value) throws TException {
    return serializer.serialize(value);
  }

  @Override
  public T decode(byte[] data) throws TException {
    T value = create.get();
    deserializer.deserialize(value, data);
    return value;
  }

  @Override
  public void write(T value, OutputStream stream) throws TException {
    value.write(protocols.getProtocol(new TIOStreamTransport(stream)));
  }

  @Override
  public T read(InputStream stream) throws TException {
    T value = create.get();
    value.read(protocols.getProtocol(new TIOStreamTransport(stream)));
    return value;
  }

  @Override
  public T fromPlain(P value) {
    return fromPlain.apply(value);
  }

  @Override
  public P toPlain(T value) {
    return toPlain.apply(value);
  }
}
