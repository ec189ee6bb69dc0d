#include "harness/serve.hpp"

#include <cxxabi.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <limits>
#include <map>
#include <stdexcept>
#include <vector>

#include "harness/clock.hpp"
#include "harness/heap.hpp"
#include "harness/message.hpp"

namespace harness {
namespace {

Reply hello() {
  constexpr int kReadings = 500;
  constexpr auto kUnknown = std::numeric_limits<std::int64_t>::max();
  std::int64_t fastest_round = kUnknown;
  std::int64_t resolution = kUnknown;
  for (int round = 0; round < 10 || resolution == kUnknown; ++round) {
    const std::int64_t start = now_ns();
    std::int64_t previous = start;
    for (int i = 0; i < kReadings; ++i) {
      const std::int64_t current = now_ns();
      if (current > previous) resolution = std::min(resolution, current - previous);
      previous = current;
    }
    fastest_round = std::min(fastest_round, previous - start);
  }
  return Reply()
      .number("protocol", 1)
      .text("runtime", __VERSION__)
      .number("clock_cost_ns", static_cast<double>(fastest_round) / kReadings)
      .number("clock_resolution_ns", resolution);
}

// Describes the exception that is being handled.
Reply failure(const char* message) {
  const char* mangled = abi::__cxa_current_exception_type()->name();
  const std::unique_ptr<char, void (*)(void*)> type(
      abi::__cxa_demangle(mangled, nullptr, nullptr, nullptr), std::free);
  return Reply().text("error", std::string(type ? type.get() : mangled) + ": " + message);
}

class Server {
 public:
  explicit Server(std::initializer_list<Library> libraries) : libraries_(libraries) {}

  Reply answer(const Request& request) try {
    const std::string_view name = request.text("request");
    if (name == "hello") return hello();
    if (name == "load") return load(request);
    if (!session_) throw std::logic_error("no library is loaded");
    if (name == "encode") return encode(request);
    if (name == "decode") return decode(request);
    if (name == "time") return time(request);
    if (name == "last") return last(request);
    if (name == "count") return count(request);
    throw std::invalid_argument("unknown request " + std::string(name));
  } catch (const std::exception& error) {
    return failure(error.what());
  }

 private:
  Reply load(const Request& request) {
    const auto library = std::ranges::find(libraries_, request.text("library"), &Library::name);
    if (library == libraries_.end()) throw std::invalid_argument("unknown library");
    operations_.clear();
    session_ = library->load(request.text("api"), request.text("values"));
    includes_frees_ = request.text("gc") == "included";
    return {};
  }

  Reply encode(const Request& request) {
    const bool hold = request.flag("hold");
    Reply reply = pass_reply("data", session_->encode(hold));
    return hold ? reply.json("held", "true") : reply;
  }

  Reply decode(const Request& request) {
    const bool overwrite = request.flag("overwrite");
    Reply reply = pass_reply("values", session_->decode(request.text("data"), overwrite));
    return overwrite ? reply.json("overwritten", "true") : reply;
  }

  Reply pass_reply(std::string_view key, const PassResult& pass) {
    operations_.clear();
    return Reply().text(key, pass.tokens).number("first_ns", pass.first_ns);
  }

  Operation& operation(const Request& request) {
    const std::string name(request.text("operation"));
    auto& cached = operations_[name];
    if (!cached) cached = session_->operation(name);
    if (!cached) throw std::invalid_argument("unknown operation " + name);
    return *cached;
  }

  Reply time(const Request& request) {
    Operation& timed = operation(request);
    const std::size_t batch = request.count("batch");
    const std::size_t values = timed.last_index() + 1;
    if (batch % values != 0) {
      throw std::invalid_argument("the batch is not a multiple of the count of values");
    }
    const bool singly = request.flag("singly");
    std::vector<std::int64_t> samples(request.count("samples") * (singly ? batch : 1));
    std::size_t call = 0;
    std::ranges::generate(samples, [&] {
      if (singly) return timed.time_one(call++ % values);
      return includes_frees_ ? timed.time_including_frees(batch)
                             : timed.time_deferring_frees(batch);
    });
    std::string list;
    for (const std::int64_t ns : samples) list += (list.empty() ? "" : ",") + std::to_string(ns);
    return Reply().json("ns", "[" + list + "]");
  }

  Reply last(const Request& request) {
    Operation& timed = operation(request);
    const bool writes = request.text("operation").starts_with("serialize");
    return Reply()
        .number("index", timed.last_index())
        .text(writes ? "data" : "values", timed.last_tokens());
  }

  Reply count(const Request& request) {
    Operation& counted = operation(request);
    const std::size_t calls = request.count("calls");
    counted.time_including_frees(counted.last_index() + 1);  // Lets reusable buffers grow.
    const auto before = allocated();
    counted.time_including_frees(calls);
    const auto after = allocated();
    if (!before || !after) return {};
    return Reply()
        .number("bytes", after->bytes - before->bytes)
        .number("allocations", after->allocations - before->allocations);
  }

  std::vector<Library> libraries_;
  std::unique_ptr<Session> session_;
  std::map<std::string, std::unique_ptr<Operation>> operations_;
  bool includes_frees_ = false;
};

}  // namespace

int serve(std::initializer_list<Library> libraries) {
  std::FILE* replies = fdopen(dup(STDOUT_FILENO), "w");
  if (replies == nullptr || dup2(STDERR_FILENO, STDOUT_FILENO) < 0) {
    std::perror("could not claim stdout");
    return EXIT_FAILURE;
  }
  std::ios::sync_with_stdio(false);
  Server server(libraries);
  for (std::string line; std::getline(std::cin, line);) {
    std::fputs(server.answer(Request(line)).line().c_str(), replies);
    std::fflush(replies);
  }
  return EXIT_SUCCESS;
}

}  // namespace harness
