#include <flatbuffers/flatbuffers.h>

#include "harness/session.hpp"
#include "mappings/flatbuffers.hpp"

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

  // It trusts its input. The Verifier is a separate pass, which is not run.
  static const mapping::Table* open(const std::string& data) {
    return flatbuffers::GetRoot<mapping::Table>(data.data());
  }

  static plain::RootRecord read_all(const mapping::Table* root) { return mapping::read(root); }

 private:
  flatbuffers::FlatBufferBuilder builder_;
};

int main() { return harness::serve({{"flatbuffers", harness::load<FlatBuffers>}}); }
