#include <cereal/archives/xml.hpp>

#include "adapters/over_streams.hpp"
#include "harness/session.hpp"
#include "mappings/cereal_text.hpp"

// An archive parses when it is built and finishes when it is destroyed, so both are timed.
struct CerealXml {
  static void write(std::ostream& stream, const plain::RootRecord& value) {
    cereal::XMLOutputArchive archive(stream, cereal::XMLOutputArchive::Options().indent(false));
    archive(cereal::make_nvp("root", value));
  }

  static plain::RootRecord read(std::istream& stream) {
    cereal::XMLInputArchive archive(stream);
    plain::RootRecord value;
    archive(value);
    return value;
  }
};

int main() { return harness::serve({{"cereal-xml", harness::load<OverStreams<CerealXml>>}}); }
