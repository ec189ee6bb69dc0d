#include <google/protobuf/arena.h>

#include <stdexcept>

#include "harness/session.hpp"
#include "mappings/protobuf.hpp"

struct OnHeap {
  mapping::Message message;
};

// Each message has a new arena, which is freed with it.
struct OnArena {
  std::unique_ptr<google::protobuf::Arena> arena = std::make_unique<google::protobuf::Arena>();
  mapping::Message& message = *google::protobuf::Arena::Create<mapping::Message>(arena.get());
};

template <class Holder>
struct Protobuf {
  // This recomputes the sizes. Only the WithCachedSizes calls would reuse them.
  static std::string encode(const Holder& holder) {
    std::string output;
    require(holder.message.SerializeToString(&output));
    return output;
  }

  static Holder decode(const std::string& data) {
    Holder holder;
    require(holder.message.ParseFromString(data));
    return holder;
  }

  static void write(std::ostream& stream, const Holder& holder) {
    require(holder.message.SerializeToOstream(&stream));
  }

  static Holder read(std::istream& stream) {
    Holder holder;
    require(holder.message.ParseFromIstream(&stream));
    return holder;
  }

  static Holder from_plain(const plain::RootRecord& value) {
    Holder holder;
    mapping::fill(value, holder.message);
    return holder;
  }

  static plain::RootRecord to_plain(const Holder& holder) { return mapping::read(holder.message); }

  static void require(bool succeeded) {
    if (!succeeded) throw std::runtime_error("protobuf rejected the message");
  }
};

int main() {
  return harness::serve({{"protobuf", harness::load<Protobuf<OnHeap>>},
                         {"protobuf+arena", harness::load<Protobuf<OnArena>>}});
}
