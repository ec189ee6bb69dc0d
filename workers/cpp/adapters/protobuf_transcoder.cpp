// Reads and rewrites messages of the user's schema.
#include <google/protobuf/descriptor.pb.h>
#include <google/protobuf/dynamic_message.h>

#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <memory>
#include <stdexcept>
#include <vector>

#include "harness/session.hpp"

namespace protobuf = google::protobuf;

struct Transcoder {
  static std::string encode(const plain::RootRecord& value) {
    return {value.data_field.begin(), value.data_field.end()};
  }

  static plain::RootRecord decode(const std::string& data) {
    static const protobuf::Message* prototype = load_prototype();
    const std::unique_ptr<protobuf::Message> message(prototype->New());
    if (!message->ParseFromString(data))
      throw std::runtime_error("the message could not be parsed");
    message->DiscardUnknownFields();
    const std::string output = message->SerializeAsString();
    return {std::vector<std::uint8_t>(output.begin(), output.end())};
  }

  static const protobuf::Message* load_prototype() {
    static protobuf::DescriptorPool pool;
    static protobuf::DynamicMessageFactory factory;
    std::ifstream stream(std::getenv("SERDEMARK_READER_FILE"), std::ios::binary);
    protobuf::FileDescriptorSet files;
    if (!files.ParseFromIstream(&stream))
      throw std::runtime_error("the descriptors could not be parsed");
    for (const auto& file : files.file()) pool.BuildFile(file);
    const auto* type = pool.FindMessageTypeByName(std::getenv("SERDEMARK_MESSAGE_NAME"));
    if (type == nullptr) throw std::runtime_error("the descriptors lack the message");
    return factory.GetPrototype(type);
  }
};

int main() { return harness::serve({{"transcoder-protobuf", harness::load<Transcoder>}}); }
