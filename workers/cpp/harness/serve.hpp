// Speaks the line protocol. It uses no measured library.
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
  // Times some calls, whose results are freed before the next sample starts.
  virtual std::int64_t sample_keeping(std::size_t calls) = 0;
  // Times some calls, each of which frees the result before it.
  virtual std::int64_t sample_freeing(std::size_t calls) = 0;
  // Times one call on the input of that index, which frees the result before it.
  virtual std::int64_t sample_one(std::size_t index) = 0;
  virtual std::size_t last_index() const = 0;
  virtual std::string last_words() = 0;
};

// The words for all values, and the time from the start of the set-up to the end of the first.
struct Pass {
  std::string words;
  std::int64_t first_ns = 0;
};

// One library and its values.
class Session {
 public:
  virtual ~Session() = default;
  // With `hold`, no output is spelled before the last call.
  virtual Pass encode(bool hold) = 0;
  // With `overwrite`, no result is converted or spelled before its input is overwritten.
  virtual Pass decode(std::string_view data, bool overwrite) = 0;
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
