// Splits and joins protocol tokens, and converts bytes to and from "x" followed by hex digits.
#pragma once

#include <string>
#include <string_view>

namespace harness {

std::string_view take_token(std::string_view& text);
void add_token(std::string& text, std::string_view token);
std::string to_hex(std::string_view bytes);
std::string from_hex(std::string_view token);

}  // namespace harness
