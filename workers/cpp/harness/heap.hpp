// Keeps glibc's allocator from adding its own work to a sample.
#pragma once

#include <cstddef>
#include <optional>

#include "harness/tally.hpp"

namespace harness {

// Makes it merge freed chunks now, which it would otherwise leave to the next large request.
void settle_heap();

// What has been allocated so far. Only a process that preloads the tally can tell.
std::optional<Tally> allocated();

}  // namespace harness
