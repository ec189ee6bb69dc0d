#include <nlohmann/json.hpp>

#include "harness/session.hpp"
#include "mappings/nlohmann.hpp"

// Returns its cached first output, to measure the harness's overhead.
struct Empty {
  std::string first;

  std::string_view encode(const plain::RootRecord& value) {
    if (first.empty()) first = nlohmann::json(value).dump();
    return first;
  }

  static plain::RootRecord decode(const std::string& data) {
    return nlohmann::json::parse(data).get<plain::RootRecord>();
  }
};

int main() { return harness::serve({{"empty", harness::load<Empty>}}); }
