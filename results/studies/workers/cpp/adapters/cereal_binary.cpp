#include <cereal/archives/binary.hpp>
#include <spanstream>
#include <sstream>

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

  static std::string encode(const plain::RootRecord& value) {
    std::ostringstream stream;
    write(stream, value);
    return std::move(stream).str();
  }

  static plain::RootRecord decode(const std::string& data) {
    std::ispanstream stream(data);
    return read(stream);
  }
};

int main() { return harness::serve({{"cereal-binary", harness::load<CerealBinary>}}); }
