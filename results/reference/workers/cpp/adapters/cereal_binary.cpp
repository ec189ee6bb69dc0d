#include <cereal/archives/binary.hpp>
#include <spanstream>
#include <sstream>

#include "harness/session.hpp"
#include "mappings/cereal.hpp"

// An archive is bound to its stream, so each call needs a new one.
class CerealBinary {
 public:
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

  // The stream keeps its buffer between calls, so the caller gets a copy.
  std::string encode(const plain::RootRecord& value) {
    write(scratch_.seekp(0), value);
    return std::string(scratch_.view().substr(0, scratch_.tellp()));
  }

  static plain::RootRecord decode(const std::string& data) {
    std::ispanstream stream(data);
    return read(stream);
  }

 private:
  std::ostringstream scratch_;
};

int main() { return harness::serve({{"cereal-binary", harness::load<CerealBinary>}}); }
