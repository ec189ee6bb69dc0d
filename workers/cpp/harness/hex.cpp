#include "harness/hex.hpp"

namespace harness {

std::string_view take_token(std::string_view& text) {
  const std::string_view token = text.substr(0, text.find(' '));
  text.remove_prefix(token.size() < text.size() ? token.size() + 1 : token.size());
  return token;
}

void add_token(std::string& text, std::string_view token) {
  if (!text.empty()) text += ' ';
  text += token;
}

std::string to_hex(std::string_view bytes) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string token = "x";
  token.reserve(1 + 2 * bytes.size());
  for (const unsigned char byte : bytes) {
    token += kDigits[byte / 16];
    token += kDigits[byte % 16];
  }
  return token;
}

std::string from_hex(std::string_view token) {
  const auto value = [](char digit) {
    return digit <= '9' ? digit - '0' : (digit | 32) - 'a' + 10;
  };
  std::string bytes(token.size() / 2, '\0');
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    bytes[i] = static_cast<char>(16 * value(token[2 * i + 1]) + value(token[2 * i + 2]));
  }
  return bytes;
}

}  // namespace harness
