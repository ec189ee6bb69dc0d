// Keeps glibc's allocator from adding its own work to a sample.
#pragma once

#include <cstddef>
#include <optional>

#include "harness/counter.hpp"

namespace harness {

// Coalesces freed chunks now, which glibc would otherwise do at the next large request.
void settle_heap();

// Returns the allocations so far, if the process preloaded the allocation counter.
std::optional<AllocationCounts> allocated();

}  // namespace harness
