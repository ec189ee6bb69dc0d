// Reads and writes values in the line protocol's token format.
#pragma once

#include <array>
#include <bit>
#include <charconv>
#include <chrono>
#include <concepts>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "harness/any.hpp"
#include "harness/hex.hpp"

namespace tokens {

template <std::floating_point T>
using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;

// Parses values from tokens. The overloads of read_record are generated.
class Reader {
 public:
  explicit Reader(std::string_view text) : rest_(text) {}

  bool more() const { return !rest_.empty(); }

  template <class T>
  void read(T& to) {
    if constexpr (std::same_as<T, bool>) {
      to = next() == "1";
    } else if constexpr (std::integral<T>) {
      to = number<T>();
    } else if constexpr (std::floating_point<T>) {
      to = std::bit_cast<T>(number<Bits<T>>(16));
    } else if constexpr (std::is_enum_v<T>) {
      to = static_cast<T>(number<int>());
    } else {
      next();
      read_record(*this, to);
    }
  }

  void read(std::string& to) { to = harness::from_hex(next()); }

  void read(std::vector<std::uint8_t>& to) {
    const std::string bytes = harness::from_hex(next());
    to.assign(bytes.begin(), bytes.end());
  }

  // The first token gives the type.
  void read(harness::Any& to) {
    switch (next().front()) {
      case 'b':
        return read(to.held.emplace<bool>());
      case 'i':
        return read(to.held.emplace<std::int64_t>());
      case 'd':
        return read(to.held.emplace<double>());
      case 's':
        return read(to.held.emplace<std::string>());
      case 'a':
        return read(to.held.emplace<harness::Any::Array>());
      case 'o':
        return read(to.held.emplace<harness::Any::Object>());
      default:
        return;
    }
  }

  template <class Unit>
  void read(std::chrono::sys_time<Unit>& to) {
    to = std::chrono::sys_time<Unit>(Unit(number<std::int64_t>()));
  }

  template <class T>
  void read(std::optional<T>& to) {
    if (!null()) read(to.emplace());
  }

  template <class T>
  void read(std::unique_ptr<T>& to) {
    if (!null()) to = std::make_unique<T>(take<T>());
  }

  template <class T>
  void read(std::vector<T>& to) {
    const auto count = number<std::size_t>();
    to.reserve(count);
    while (to.size() < count) to.push_back(take<T>());
  }

  template <class T>
  void read(std::map<std::string, T>& to) {
    for (auto remaining = number<std::size_t>(); remaining > 0; --remaining)
      read(to[take<std::string>()]);
  }

  template <class T>
  T take() {
    T value{};
    read(value);
    return value;
  }

 private:
  std::string_view next() { return harness::take_token(rest_); }

  bool null() { return rest_.starts_with("null") && !next().empty(); }

  template <class T>
  T number(int base = 10) {
    const std::string_view token = next();
    T value{};
    std::from_chars(token.data(), token.data() + token.size(), value, base);
    return value;
  }

  std::string_view rest_;
};

// Formats values as tokens. The overloads of write_record are generated.
class Writer {
 public:
  const std::string& text() const { return text_; }

  template <class T>
  void write(const T& value) {
    if constexpr (std::integral<T>) {
      add(std::to_string(value));
    } else if constexpr (std::floating_point<T>) {
      std::string digits(2 * sizeof(T), '0');
      char* first = digits.data();
      const char* last =
          std::to_chars(first, first + digits.size(), std::bit_cast<Bits<T>>(value), 16).ptr;
      add(digits.substr(last - first) + digits.substr(0, last - first));
    } else if constexpr (std::is_enum_v<T>) {
      write(static_cast<int>(value));
    } else {
      add("r");
      write_record(*this, value);
    }
  }

  void write(const std::string& value) { add(harness::to_hex(value)); }

  void write(const std::vector<std::uint8_t>& value) {
    write(std::string(value.begin(), value.end()));
  }

  void write(const harness::Any& value) {
    static constexpr std::array kKinds{"null", "b", "i", "d", "s", "a", "o"};
    add(kKinds[value.held.index()]);
    std::visit(harness::Overloads{[](std::nullptr_t) {}, [this](const auto& held) { write(held); }},
               value.held);
  }

  template <class Unit>
  void write(const std::chrono::sys_time<Unit>& value) {
    write(value.time_since_epoch().count());
  }

  template <class T>
  void write(const std::optional<T>& value) {
    value ? write(*value) : add("null");
  }

  template <class T>
  void write(const std::unique_ptr<T>& value) {
    value ? write(*value) : add("null");
  }

  template <class T>
  void write(const std::vector<T>& items) {
    write(items.size());
    for (const T& item : items) write(item);
  }

  template <class T>
  void write(const std::map<std::string, T>& items) {
    write(items.size());
    for (const auto& [key, item] : items) {
      write(key);
      write(item);
    }
  }

 private:
  void add(std::string_view token) { harness::add_token(text_, token); }

  std::string text_;
};

}  // namespace tokens
