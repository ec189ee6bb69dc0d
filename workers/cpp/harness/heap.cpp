#include "harness/heap.hpp"

#include <dlfcn.h>

#include <cstdlib>

namespace harness {

void settle_heap() {
  void* volatile large = std::malloc(4096);
  std::free(large);
}

std::optional<AllocationCounts> allocated() {
  static const auto* counts =
      static_cast<const AllocationCounts*>(dlsym(RTLD_DEFAULT, "serdemark_allocation_counts"));
  return counts != nullptr ? std::optional(*counts) : std::nullopt;
}

}  // namespace harness
