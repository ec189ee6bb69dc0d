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
  // The buffer is reused, so the caller gets a copy.
  std::string encode(const plain::RootRecord& value) {
    buffer_.Clear();
    writer_.Reset(buffer_);
    mapping::write(writer_, value);
    return {buffer_.GetString(), buffer_.GetSize()};
  }

  plain::RootRecord decode(const std::string& data) {
    return parse(rapidjson::StringStream(data.c_str()));
  }

  void write(std::ostream& stream, const plain::RootRecord& value) {
    rapidjson::OStreamWrapper output(stream);
    stream_writer_.Reset(output);
    mapping::write(stream_writer_, value);
  }

  plain::RootRecord read(std::istream& stream) {
    char buffer[4096];
    return parse(rapidjson::IStreamWrapper(stream, buffer, sizeof buffer));
  }

 private:
  using Pool = rapidjson::MemoryPoolAllocator<>;
  static constexpr std::size_t kPoolSize = 256 * 1024;
  static constexpr std::size_t kFirstStackSize = 1024;
  // By default, a double can lose precision in a round trip, and invalid UTF-8 is accepted.
  static constexpr unsigned kParseFlags =
      rapidjson::kParseFullPrecisionFlag | rapidjson::kParseValidateEncodingFlag;

  // Each document starts in the same scratch space, and uses the heap only when that is full.
  plain::RootRecord parse(auto&& input) {
    Pool values(value_space_.get(), kPoolSize);
    Pool stack(stack_space_.get(), kPoolSize);
    rapidjson::GenericDocument<rapidjson::UTF8<>, Pool, Pool> document(&values, kFirstStackSize,
                                                                       &stack);
    if (document.ParseStream<kParseFlags>(input).HasParseError()) {
      throw std::invalid_argument(rapidjson::GetParseError_En(document.GetParseError()));
    }
    plain::RootRecord value{};
    mapping::read(document, value);
    return value;
  }

  std::unique_ptr<char[]> value_space_ = std::make_unique_for_overwrite<char[]>(kPoolSize);
  std::unique_ptr<char[]> stack_space_ = std::make_unique_for_overwrite<char[]>(kPoolSize);
  rapidjson::StringBuffer buffer_;
  rapidjson::Writer<rapidjson::StringBuffer> writer_;
  rapidjson::Writer<rapidjson::OStreamWrapper> stream_writer_;
};

int main() {
#ifdef INTEGER_TIMES
  return harness::serve({{"rapidjson+integer-times", harness::load<RapidJson>}});
#else
  return harness::serve({{"rapidjson", harness::load<RapidJson>}});
#endif
}
