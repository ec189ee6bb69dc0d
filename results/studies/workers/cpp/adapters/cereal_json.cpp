#include <cereal/archives/json.hpp>

#include "adapters/over_streams.hpp"
#include "harness/session.hpp"
#include "mappings/cereal_text.hpp"

// An archive parses when it is built and finishes when it is destroyed, so both are timed.
struct CerealJson {
  static void write(std::ostream& stream, const plain::RootRecord& value) {
    cereal::JSONOutputArchive archive(stream, cereal::JSONOutputArchive::Options::NoIndent());
    // The archive is already an object, and `archive(value)` would nest another inside it.
    serialize(archive, const_cast<plain::RootRecord&>(value));
  }

  static plain::RootRecord read(std::istream& stream) {
    cereal::JSONInputArchive archive(stream);
    plain::RootRecord value;
    serialize(archive, value);
    return value;
  }
};

int main() { return harness::serve({{"cereal-json", harness::load<OverStreams<CerealJson>>}}); }
