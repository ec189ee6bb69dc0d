// A preloadable library that counts allocations. A timed process never loads it.
#include "harness/counter.hpp"

#include <cerrno>

using std::size_t;

extern "C" {

harness::AllocationCounts serdemark_allocation_counts;

void* __libc_malloc(size_t size);
void* __libc_calloc(size_t count, size_t size);
void* __libc_realloc(void* old, size_t size);
void* __libc_memalign(size_t alignment, size_t size);

static size_t counted(size_t size) {
  serdemark_allocation_counts.allocations += 1;
  serdemark_allocation_counts.bytes += size;
  return size;
}

void* malloc(size_t size) { return __libc_malloc(counted(size)); }
void* calloc(size_t count, size_t size) { return __libc_calloc(1, counted(count * size)); }
void* realloc(void* old, size_t size) { return __libc_realloc(old, counted(size)); }
void* memalign(size_t alignment, size_t size) { return __libc_memalign(alignment, counted(size)); }
void* aligned_alloc(size_t alignment, size_t size) { return memalign(alignment, size); }

int posix_memalign(void** result, size_t alignment, size_t size) {
  *result = memalign(alignment, size);
  return *result != nullptr ? 0 : ENOMEM;
}
}
