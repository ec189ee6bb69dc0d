// Implements the line protocol. It uses no benchmarked library.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>

namespace harness {

class Operation {
 public:
  virtual ~Operation() = default;
  // Times a batch of calls. Their results are freed, untimed, before the next sample.
  virtual std::int64_t time_deferring_frees(std::size_t calls) = 0;
  // Times a batch of calls, each of which frees the previous result.
  virtual std::int64_t time_including_frees(std::size_t calls) = 0;
  // Times one call on the input of that index, including freeing the previous result.
  virtual std::int64_t time_one(std::size_t index) = 0;
  virtual std::size_t last_index() const = 0;
  virtual std::string last_tokens() = 0;
};

// The tokens of all values, and the time from the start of setup to the end of the first value.
struct PassResult {
  std::string tokens;
  std::int64_t first_ns = 0;
};

// One library and its values.
class Session {
 public:
  virtual ~Session() = default;
  // With `hold`, no output is formatted before the last call.
  virtual PassResult encode(bool hold) = 0;
  // With `overwrite`, no result is converted or formatted before its input is overwritten.
  virtual PassResult decode(std::string_view data, bool overwrite) = 0;
  // Returns null if the library has no such operation.
  virtual std::unique_ptr<Operation> operation(std::string_view name) = 0;
};

struct Library {
  std::string_view name;
  std::unique_ptr<Session> (*load)(std::string_view api, std::string_view values);
};

// Answers requests until stdin closes, and returns the exit status.
int serve(std::initializer_list<Library> libraries);

}  // namespace harness
