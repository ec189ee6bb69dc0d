#include "harness/heap.hpp"

#include <dlfcn.h>

#include <cstdlib>

namespace harness {

void settle_heap() {
  void* volatile large = std::malloc(4096);
  std::free(large);
}

std::optional<Tally> allocated() {
  static const auto* tally = static_cast<const Tally*>(dlsym(RTLD_DEFAULT, "serdemark_tally"));
  return tally != nullptr ? std::optional(*tally) : std::nullopt;
}

}  // namespace harness
