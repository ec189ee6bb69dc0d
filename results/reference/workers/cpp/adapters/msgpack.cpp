#include <msgpack.hpp>

#include "harness/session.hpp"
#include "mappings/msgpack.hpp"

// Records are arrays, or maps where MSGPACK_USE_DEFINE_MAP is defined.
class Msgpack {
 public:
  // The buffer is reused, so the caller gets a copy.
  std::string encode(const plain::RootRecord& value) {
    buffer_.clear();
    msgpack::pack(buffer_, value);
    return {buffer_.data(), buffer_.size()};
  }

  // The intermediate tree points into the input. The structs get their own copies.
  plain::RootRecord decode(const std::string& data) {
    const auto by_reference = [](msgpack::type::object_type, std::size_t, void*) { return true; };
    plain::RootRecord value{};
    msgpack::unpack(zone_, data.data(), data.size(), by_reference).convert(value);
    zone_.clear();
    return value;
  }

 private:
  msgpack::sbuffer buffer_;
  msgpack::zone zone_;
};

int main() {
#ifdef MSGPACK_USE_DEFINE_MAP
  return harness::serve({{"msgpack+map", harness::load<Msgpack>}});
#else
  return harness::serve({{"msgpack", harness::load<Msgpack>}});
#endif
}
