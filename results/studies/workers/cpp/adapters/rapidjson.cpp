#include "mappings/rapidjson_config.hpp"

#include <rapidjson/document.h>
#include <rapidjson/error/en.h>
#include <rapidjson/istreamwrapper.h>
#include <rapidjson/ostreamwrapper.h>
#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>

#include "harness/session.hpp"
#include "mappings/rapidjson_read.hpp"
#include "mappings/rapidjson_write.hpp"

class RapidJson {
 public:
  rapidjson::StringBuffer encode(const plain::RootRecord& value) {
    rapidjson::StringBuffer output;
    writer_.Reset(output);
    mapping::write(writer_, value);
    return output;
  }

  static std::string_view bytes(const rapidjson::StringBuffer& output) {
    return {output.GetString(), output.GetSize()};
  }

  static plain::RootRecord decode(const std::string& data) {
    return parse(rapidjson::StringStream(data.c_str()));
  }

  void write(std::ostream& stream, const plain::RootRecord& value) {
    rapidjson::OStreamWrapper output(stream);
    stream_writer_.Reset(output);
    mapping::write(stream_writer_, value);
  }

  static plain::RootRecord read(std::istream& stream) {
    char buffer[4096];
    return parse(rapidjson::IStreamWrapper(stream, buffer, sizeof buffer));
  }

 private:
  static plain::RootRecord parse(auto&& input) {
    rapidjson::Document document;
    // Without this flag, a double can come back changed in its last bits.
    if (document.ParseStream<rapidjson::kParseFullPrecisionFlag>(input).HasParseError()) {
      throw std::invalid_argument(rapidjson::GetParseError_En(document.GetParseError()));
    }
    plain::RootRecord value{};
    mapping::read(document, value);
    return value;
  }

  rapidjson::Writer<rapidjson::StringBuffer> writer_;
  rapidjson::Writer<rapidjson::OStreamWrapper> stream_writer_;
};

int main() { return harness::serve({{"rapidjson", harness::load<RapidJson>}}); }
