#include <flatbuffers/flatbuffers.h>

#include <limits>
#include <stdexcept>

#include "harness/session.hpp"
#include "mappings/flatbuffers.hpp"

enum class Input { kVerified, kTrusted };

template <Input kInput>
class FlatBuffers {
 public:
  // The builder is reused, so the caller gets a copy.
  std::vector<std::uint8_t> encode(const plain::RootRecord& value) {
    builder_.Clear();
    builder_.Finish(mapping::build(builder_, value));
    const std::uint8_t* finished = builder_.GetBufferPointer();
    return {finished, finished + builder_.GetSize()};
  }

  static plain::RootRecord decode(const std::string& data) { return read_all(open(data)); }

  static const mapping::Table* open(const std::string& data) {
    if constexpr (kInput == Input::kVerified) verify(data);
    return flatbuffers::GetRoot<mapping::Table>(data.data());
  }

  static plain::RootRecord read_all(const mapping::Table* root) { return mapping::read(root); }

 private:
  static void verify(const std::string& data) {
    // The defaults reject over a million tables, or tables nested over 64 deep.
    constexpr flatbuffers::Verifier::Options kLimits{
        .max_depth = 1024, .max_tables = std::numeric_limits<flatbuffers::uoffset_t>::max()};
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(data.data());
    if (!flatbuffers::Verifier(bytes, data.size(), kLimits).VerifyBuffer<mapping::Table>()) {
      throw std::invalid_argument("the verifier rejected the buffer");
    }
  }

  flatbuffers::FlatBufferBuilder builder_;
};

int main() {
  return harness::serve({{"flatbuffers", harness::load<FlatBuffers<Input::kVerified>>},
                         {"flatbuffers+unverified", harness::load<FlatBuffers<Input::kTrusted>>}});
}
