// The timed loop.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "harness/clock.hpp"
#include "harness/heap.hpp"
#include "harness/serve.hpp"

namespace harness {

// Makes the compiler assume that an object is read, and that all memory may have changed.
inline void escape(const void* object) { asm volatile("" : : "r"(object) : "memory"); }

// Calls `call` on each input in turn. Results are built in place, so none is moved or copied.
template <class Input, class Call, class Format>
class Loop final : public Operation {
 public:
  Loop(std::vector<std::shared_ptr<Input>> inputs, Call call, Format format)
      : inputs_(std::move(inputs)), call_(call), format_(format) {}
  Loop(const Loop&) = delete;
  Loop& operator=(const Loop&) = delete;
  ~Loop() override { free_results(); }

  std::int64_t time_deferring_frees(std::size_t calls) override {
    free_results();
    settle_heap();
    if (slots_.size() < calls) slots_.resize(calls);
    const std::int64_t start = now_ns();
    for_inputs(calls, [&](const Input& input) { call_into(live_, input); });
    return now_ns() - start;
  }

  std::int64_t time_including_frees(std::size_t calls) override {
    if (live_ > 1) free_results();
    const std::int64_t start = now_ns();
    for_inputs(calls, [&](const Input& input) {
      if (live_ == 1) std::destroy_at(result(--live_));
      call_into(0, input);
    });
    return now_ns() - start;
  }

  std::int64_t time_one(std::size_t index) override {
    const std::int64_t start = now_ns();
    free_results();
    call_into(0, *inputs_[index]);
    return now_ns() - start;
  }

  std::size_t last_index() const override { return inputs_.size() - 1; }

  std::string last_tokens() override { return live_ > 0 ? format_(*result(live_ - 1)) : ""; }

 private:
  using Result = std::invoke_result_t<Call&, const Input&>;
  struct Slot {
    alignas(Result) std::byte storage[sizeof(Result)];
  };

  Result* result(std::size_t slot) {
    return std::launder(reinterpret_cast<Result*>(&slots_[slot]));
  }

  void for_inputs(std::size_t calls, auto action) {
    for (std::size_t done = 0; done < calls; done += inputs_.size()) {
      for (const auto& input : inputs_) action(*input);
    }
  }

  void call_into(std::size_t slot, const Input& input) {
    escape(new (&slots_[slot]) Result(call_(input)));
    live_ = slot + 1;
  }

  void free_results() {
    for (std::size_t slot = 0; slot < live_; ++slot) std::destroy_at(result(slot));
    live_ = 0;
  }

  std::vector<std::shared_ptr<Input>> inputs_;
  Call call_;
  Format format_;
  std::vector<Slot> slots_{1};
  std::size_t live_ = 0;
};

template <class Input, class Call, class Format>
std::unique_ptr<Operation> loop(std::vector<std::shared_ptr<Input>> inputs, Call call,
                                Format format) {
  return std::make_unique<Loop<Input, Call, Format>>(std::move(inputs), call, format);
}

}  // namespace harness
