// The application's own type for any JSON value, which every library reads into and writes from.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <variant>
#include <vector>

namespace harness {

struct Any {
  using Array = std::vector<Any>;
  using Object = std::map<std::string, Any>;

  std::variant<std::nullptr_t, bool, std::int64_t, double, std::string, Array, Object> held;
};

// Joins lambdas into one visitor.
template <class... Cases>
struct Overloads : Cases... {
  using Cases::operator()...;
};

}  // namespace harness
