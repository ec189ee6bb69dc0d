#include <cereal/archives/binary.hpp>

#include "adapters/over_streams.hpp"
#include "harness/session.hpp"
#include "mappings/cereal.hpp"

// An archive is bound to its stream, so each call needs a new one.
struct CerealBinary {
  static void write(std::ostream& stream, const plain::RootRecord& value) {
    cereal::BinaryOutputArchive archive(stream);
    archive(value);
  }

  static plain::RootRecord read(std::istream& stream) {
    cereal::BinaryInputArchive archive(stream);
    plain::RootRecord value;
    archive(value);
    return value;
  }
};

int main() { return harness::serve({{"cereal-binary", harness::load<OverStreams<CerealBinary>>}}); }
