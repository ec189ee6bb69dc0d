#include <boost/json.hpp>

#include "harness/session.hpp"
#include "mappings/boost_json.hpp"

// The library uses an untyped tree, so both directions include converting from or to the structs.
class BoostJson {
 public:
  // The buffer is reused, so the caller gets a copy.
  std::string encode(const plain::RootRecord& value) {
    boost::json::monotonic_resource memory(tree_space_.data(), tree_space_.size());
    const auto tree = boost::json::value_from(value, mapping::Context{}, &memory);
    serializer_.reset(&tree);
    std::size_t size = 0;
    while (!serializer_.done()) {
      if (size == buffer_.size()) buffer_.resize(2 * size);
      size += serializer_.read(buffer_.data() + size, buffer_.size() - size).size();
    }
    return buffer_.substr(0, size);
  }

  plain::RootRecord decode(const std::string& data) {
    boost::json::monotonic_resource memory(tree_space_.data(), tree_space_.size());
    parser_.reset(&memory);
    // After an error, the parser must release its tree while that memory is still valid.
    boost::system::error_code error;
    parser_.write(data, error);
    const auto tree = error ? boost::json::value() : parser_.release();
    parser_.reset();
    if (error) throw std::invalid_argument(error.message());
    return boost::json::value_to<plain::RootRecord>(tree, mapping::Context{});
  }

 private:
  // Each tree starts in the same scratch space, and uses the heap only when that is full.
  static constexpr std::size_t kTreeSpace = 256 * 1024;

  std::vector<unsigned char> tree_space_ = std::vector<unsigned char>(kTreeSpace);
  std::string buffer_ = std::string(4096, '\0');
  boost::json::serializer serializer_;
  // Without this option, a double can lose precision in a round trip.
  boost::json::parser parser_{{}, {.numbers = boost::json::number_precision::precise}};
};

int main() { return harness::serve({{"boost-json", harness::load<BoostJson>}}); }
