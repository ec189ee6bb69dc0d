// The requests and replies of the line protocol.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace harness {

// A flat JSON object whose strings hold no escapes. It points into the line.
class Request {
 public:
  explicit Request(std::string_view line);
  std::string_view text(std::string_view key) const;
  std::size_t count(std::string_view key) const;
  // Returns whether an optional key is present and set to 1.
  bool flag(std::string_view key) const;

 private:
  std::vector<std::pair<std::string_view, std::string_view>> fields_;
};

class Reply {
 public:
  Reply& json(std::string_view key, std::string_view value);
  Reply& text(std::string_view key, std::string_view value);
  Reply& number(std::string_view key, auto value) { return json(key, std::to_string(value)); }
  std::string line() const { return "{" + fields_ + "}\n"; }

 private:
  std::string fields_;
};

}  // namespace harness
