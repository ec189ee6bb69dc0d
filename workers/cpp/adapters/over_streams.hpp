#pragma once

#include <spanstream>
#include <sstream>
#include <string>

#include "model/plain.hpp"

// Adds the bytes API to a library that supports only streams.
template <class Adapter>
class OverStreams : public Adapter {
 public:
  // The stream reuses its buffer, so the caller gets a copy.
  std::string encode(const plain::RootRecord& value) {
    Adapter::write(scratch_.seekp(0), value);
    return std::string(scratch_.view().substr(0, scratch_.tellp()));
  }

  static plain::RootRecord decode(const std::string& data) {
    std::ispanstream stream(data);
    return Adapter::read(stream);
  }

 private:
  std::ostringstream scratch_;
};
