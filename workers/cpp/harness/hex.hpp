// Words, and the words that spell bytes: an x, then hex digits.
#pragma once

#include <string>
#include <string_view>

namespace harness {

std::string_view take_word(std::string_view& text);
void add_word(std::string& text, std::string_view word);
std::string to_hex(std::string_view bytes);
std::string from_hex(std::string_view word);

}  // namespace harness
