#include <cereal/archives/xml.hpp>
#include <spanstream>
#include <sstream>

#include "harness/session.hpp"
#include "mappings/cereal.hpp"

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

int main() { return harness::serve({{"cereal-xml", harness::load<CerealXml>}}); }
