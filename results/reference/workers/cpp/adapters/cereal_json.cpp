#include <cereal/archives/json.hpp>
#include <spanstream>
#include <sstream>

#include "harness/session.hpp"
#include "mappings/cereal_text.hpp"

// An archive parses when it is built and finishes when it is destroyed, so both are timed.
class CerealJson {
 public:
  static void write(std::ostream& stream, const plain::RootRecord& value) {
    cereal::JSONOutputArchive archive(stream, cereal::JSONOutputArchive::Options::NoIndent());
    // The archive is already an object, which `archive(value)` would put another into.
    serialize(archive, const_cast<plain::RootRecord&>(value));
  }

  static plain::RootRecord read(std::istream& stream) {
    cereal::JSONInputArchive archive(stream);
    plain::RootRecord value;
    serialize(archive, value);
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

int main() { return harness::serve({{"cereal-json", harness::load<CerealJson>}}); }
