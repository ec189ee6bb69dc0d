#pragma once

#include <cstddef>

namespace harness {

struct Tally {
  std::size_t allocations;
  std::size_t bytes;
};

}  // namespace harness
