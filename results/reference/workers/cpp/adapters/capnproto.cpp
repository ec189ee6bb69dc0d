#include <capnp/message.h>
#include <capnp/serialize.h>
#include <kj/std/iostream.h>

#include <cstring>

#include "harness/session.hpp"
#include "mappings/capnproto.hpp"

class CapnProto {
 public:
  CapnProto() { std::memset(scratch_.asBytes().begin(), 0, scratch_.asBytes().size()); }

  // Each builder starts in the same scratch space, and the caller gets a copy.
  kj::Array<capnp::word> encode(const plain::RootRecord& value) {
    capnp::MallocMessageBuilder message(scratch_);
    mapping::fill(value, message.initRoot<mapping::Struct>());
    return capnp::messageToFlatArray(message);
  }

  static std::string_view bytes(const kj::Array<capnp::word>& output) {
    return {output.asChars().begin(), output.asChars().size()};
  }

  struct View {
    capnp::FlatArrayMessageReader message;
    mapping::Struct::Reader root = message.getRoot<mapping::Struct>();
  };

  static View open(const std::string& data) {
    const auto* words = reinterpret_cast<const capnp::word*>(data.data());
    return {{kj::arrayPtr(words, data.size() / sizeof(capnp::word)), kLimits}};
  }

  static plain::RootRecord read_all(const View& view) { return mapping::read(view.root); }

  static plain::RootRecord decode(const std::string& data) { return read_all(open(data)); }

  void write(std::ostream& stream, const plain::RootRecord& value) {
    capnp::MallocMessageBuilder message(scratch_);
    mapping::fill(value, message.initRoot<mapping::Struct>());
    kj::std::StdOutputStream output(stream);
    capnp::writeMessage(output, message);
  }

  static plain::RootRecord read(std::istream& stream) {
    kj::std::StdInputStream input(stream);
    capnp::InputStreamMessageReader message(input, kLimits);
    return mapping::read(message.getRoot<mapping::Struct>());
  }

 private:
  // The defaults reject a message over 64 MiB, or nested over 64 deep.
  static constexpr capnp::ReaderOptions kLimits{.traversalLimitInWords = 1U << 31,
                                                .nestingLimit = 1024};

  kj::Array<capnp::word> scratch_ = kj::heapArray<capnp::word>(16 * 1024);
};

int main() { return harness::serve({{"capnproto", harness::load<CapnProto>}}); }
