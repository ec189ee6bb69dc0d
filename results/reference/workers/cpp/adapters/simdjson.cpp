#include <simdjson.h>

#include "harness/session.hpp"
#include "mappings/simdjson_read.hpp"
#include "mappings/simdjson_write.hpp"

class Simdjson {
 public:
  // simdjson needs padding after its input, which an application adds when it reads that input.
  static simdjson::padded_string prepare(const std::string& data) { return data; }

  plain::RootRecord decode(const simdjson::padded_string& data) {
    simdjson::ondemand::document document = parser_.iterate(data);
    return read_all(document);
  }

  // A document lives in its parser, so one that outlives a call to decode needs a second parser.
  simdjson::ondemand::document open(const simdjson::padded_string& data) {
    return opener_.iterate(data);
  }

  static plain::RootRecord read_all(simdjson::ondemand::document& document) {
    document.rewind();
    plain::RootRecord value{};
    mapping::read(document.get_value(), value);
    if (!document.at_end()) throw simdjson::simdjson_error(simdjson::TRAILING_CONTENT);
    return value;
  }

  // The builder reuses its buffer, so the caller gets a copy.
  std::string encode(const plain::RootRecord& value) {
    builder_.clear();
    mapping::write(builder_, value);
    return std::string(builder_.view().value());
  }

 private:
  mapping::Builder builder_;
  simdjson::ondemand::parser parser_;
  simdjson::ondemand::parser opener_;
};

int main() {
#ifdef INTEGER_TIMES
  return harness::serve({{"simdjson+integer-times", harness::load<Simdjson>}});
#else
  return harness::serve({{"simdjson", harness::load<Simdjson>}});
#endif
}
