#include "harness/hex.hpp"

namespace harness {

std::string_view take_word(std::string_view& text) {
  const std::string_view word = text.substr(0, text.find(' '));
  text.remove_prefix(word.size() < text.size() ? word.size() + 1 : word.size());
  return word;
}

void add_word(std::string& text, std::string_view word) {
  if (!text.empty()) text += ' ';
  text += word;
}

std::string to_hex(std::string_view bytes) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string word = "x";
  word.reserve(1 + 2 * bytes.size());
  for (const unsigned char byte : bytes) {
    word += kDigits[byte / 16];
    word += kDigits[byte % 16];
  }
  return word;
}

std::string from_hex(std::string_view word) {
  const auto value = [](char digit) {
    return digit <= '9' ? digit - '0' : (digit | 32) - 'a' + 10;
  };
  std::string bytes(word.size() / 2, '\0');
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    bytes[i] = static_cast<char>(16 * value(word[2 * i + 1]) + value(word[2 * i + 2]));
  }
  return bytes;
}

}  // namespace harness
