#include <nlohmann/json.hpp>

#include "harness/session.hpp"
#include "mappings/nlohmann.hpp"

// The library uses an untyped tree, so both directions include converting from or to the structs.
struct Nlohmann {
  static std::string encode(const plain::RootRecord& value) { return nlohmann::json(value).dump(); }

  static plain::RootRecord decode(const std::string& data) {
    return nlohmann::json::parse(data).get<plain::RootRecord>();
  }

  static void write(std::ostream& stream, const plain::RootRecord& value) {
    stream << nlohmann::json(value);
  }

  static plain::RootRecord read(std::istream& stream) {
    return nlohmann::json::parse(stream).get<plain::RootRecord>();
  }
};

int main() {
#ifdef INTEGER_TIMES
  return harness::serve({{"nlohmann-json+integer-times", harness::load<Nlohmann>}});
#else
  return harness::serve({{"nlohmann-json", harness::load<Nlohmann>}});
#endif
}
