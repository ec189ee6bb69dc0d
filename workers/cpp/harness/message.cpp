#include "harness/message.hpp"

#include <algorithm>
#include <stdexcept>

#include "harness/hex.hpp"

namespace harness {
namespace {

// Returns the text before the first delimiter, and advances past that delimiter.
std::string_view take_until(std::string_view& text, std::string_view delimiters) {
  const std::string_view taken = text.substr(0, text.find_first_of(delimiters));
  text.remove_prefix(std::min(taken.size() + 1, text.size()));
  return taken;
}

}  // namespace

Request::Request(std::string_view line) {
  for (take_until(line, "\""); !line.empty(); take_until(line, "\"")) {
    const std::string_view key = take_until(line, "\"");
    line.remove_prefix(std::min(line.find_first_not_of(": \t"), line.size()));
    const bool quoted = line.starts_with('"');
    if (quoted) line.remove_prefix(1);
    fields_.emplace_back(key, take_until(line, quoted ? "\"" : ",}"));
  }
}

std::string_view Request::text(std::string_view key) const {
  const auto field = std::ranges::find(fields_, key, &decltype(fields_)::value_type::first);
  if (field == fields_.end()) throw std::invalid_argument("no key " + std::string(key));
  return field->second;
}

std::size_t Request::count(std::string_view key) const {
  return std::stoull(std::string(text(key)));
}

bool Request::flag(std::string_view key) const {
  return std::ranges::contains(fields_, std::pair(key, std::string_view("1")));
}

Reply& Reply::json(std::string_view key, std::string_view value) {
  fields_.append(fields_.empty() ? "\"" : ",\"").append(key).append("\":").append(value);
  return *this;
}

// A library's message need not be UTF-8, so every byte outside ASCII is escaped separately.
Reply& Reply::text(std::string_view key, std::string_view value) {
  std::string quoted = "\"";
  for (const char c : value) {
    if (c >= ' ' && c <= '~' && c != '"' && c != '\\') {
      quoted += c;
    } else {
      quoted += "\\u00" + to_hex({&c, 1}).substr(1);
    }
  }
  return json(key, quoted += '"');
}

}  // namespace harness
