#pragma once

#include <cstddef>

namespace harness {

struct AllocationCounts {
  std::size_t allocations;
  std::size_t bytes;
};

}  // namespace harness
