// Turns an adapter into a session. An adapter is a class whose constructor does the setup, with:
//
//   Output encode(const Object&)          Output has data() and size(), or the adapter has bytes()
//   Object decode(const std::string&)
//
// Object is plain::RootRecord, unless it has from_plain and to_plain. It may also have:
//
//   write(std::ostream&, const Object&) and Object read(std::istream&), for the stream API
//   View open(const std::string&) and Object read_all(View&), for a lazy format
//   Input prepare(const std::string&), which is not timed, if decode and open take an Input,
//     which has data() and size()
#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <spanstream>
#include <sstream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "harness/hex.hpp"
#include "harness/loop.hpp"
#include "harness/serve.hpp"
#include "model/plain.hpp"

namespace harness {

using Plain = plain::RootRecord;

std::vector<std::shared_ptr<Plain>> read_values(std::string_view text);
std::string format_value(const Plain& value);

// Presents an adapter's stream API as encode and decode, on a fresh stream for each call.
template <class Adapter>
struct Streamed : Adapter {
  std::string encode(const auto& object) {
    std::ostringstream stream;
    this->write(stream, object);
    return std::move(stream).str();
  }

  auto decode(const std::string& data) {
    std::ispanstream stream(data);
    return this->read(stream);
  }
};

// Its functions are marked cold only to shorten the build, by not inlining the calls again.
template <class Adapter>
class TypedSession final : public Session {
 public:
  explicit TypedSession(std::string_view values) : plain_(read_values(values)) {}

  [[gnu::cold]] PassResult encode(bool hold) override {
    using Output = decltype(adapter_->encode(*objects_.back()));
    PassResult pass;
    std::vector<std::unique_ptr<Output>> retained;
    objects_.clear();
    const std::int64_t start = now_ns();
    if (!adapter_) adapter_.emplace();
    for (const auto& value : plain_) {
      objects_.push_back(object_for(value));
      std::unique_ptr<Output> output(new Output(adapter_->encode(*objects_.back())));
      if (objects_.size() == 1) pass.first_ns = now_ns() - start;
      if (hold) {
        retained.push_back(std::move(output));
      } else {
        add_token(pass.tokens, format_output(*output));
      }
    }
    for (const auto& output : retained) add_token(pass.tokens, format_output(*output));
    return pass;
  }

  [[gnu::cold]] PassResult decode(std::string_view data, bool overwrite) override {
    PassResult pass;
    std::vector<std::shared_ptr<Input>> scratch_inputs;
    inputs_.clear();
    while (!data.empty()) {
      const std::string bytes = from_hex(take_token(data));
      inputs_.push_back(input_for(bytes));
      if (overwrite) scratch_inputs.push_back(input_for(bytes));
    }
    const std::int64_t start = now_ns();
    if (!adapter_) adapter_.emplace();
    for (const auto& input : overwrite ? scratch_inputs : inputs_) {
      const auto object = adapter_->decode(*input);
      if (overwrite) std::fill_n(input->data(), input->size(), '#');
      const Plain& value = plain_for(object);
      if (pass.tokens.empty()) pass.first_ns = now_ns() - start;
      add_token(pass.tokens, format_value(value));
    }
    return pass;
  }

  [[gnu::cold]] std::unique_ptr<Operation> operation(std::string_view name) override {
    Adapter* adapter = &adapter_.value();
    const auto format_object = [](const Object& object) { return format_value(plain_for(object)); };
    const auto format_data = [](const auto& output) { return format_output(output); };
    if (name == "serialize") {
      const auto call = [adapter](const Object& object) { return adapter->encode(object); };
      return loop(objects_, call, format_data);
    }
    if (name == "deserialize") {
      const auto call = [adapter](const Input& input) { return adapter->decode(input); };
      return loop(inputs_, call, format_object);
    }
    if constexpr (kConverts) {
      const auto from_plain = [](const Plain& value) { return Adapter::from_plain(value); };
      const auto to_plain = [](const Object& object) { return Adapter::to_plain(object); };
      if (name == "from_plain") return loop(plain_, from_plain, format_object);
      if (name == "to_plain") return loop(decoded(), to_plain, &format_value);
      const auto serialize_plain = [adapter](const Plain& value) {
        return adapter->encode(Adapter::from_plain(value));
      };
      const auto deserialize_plain = [adapter](const Input& input) {
        return Adapter::to_plain(adapter->decode(input));
      };
      if (name == "serialize_plain") return loop(plain_, serialize_plain, format_data);
      if (name == "deserialize_plain") return loop(inputs_, deserialize_plain, &format_value);
    }
    if constexpr (requires { &Adapter::open; }) {
      const auto open = [adapter](const Input& input) { return adapter->open(input); };
      const auto format_view = [](auto& view) { return format_value(Adapter::read_all(view)); };
      if (name == "open") return loop(inputs_, open, format_view);
    }
    return nullptr;
  }

 private:
  static constexpr bool kConverts = requires { &Adapter::from_plain; };

  static auto object_for(const std::shared_ptr<Plain>& value) {
    if constexpr (kConverts) {
      return std::shared_ptr<decltype(Adapter::from_plain(*value))>(
          new auto(Adapter::from_plain(*value)));
    } else {
      return value;
    }
  }

  static auto input_for(const std::string& data) {
    if constexpr (requires { Adapter::prepare(data); }) {
      return std::make_shared<decltype(Adapter::prepare(data))>(Adapter::prepare(data));
    } else {
      return std::make_shared<std::string>(data);
    }
  }

  using Object = decltype(object_for({}))::element_type;
  using Input = decltype(input_for({}))::element_type;

  // Returns the inputs for to_plain. A decoded object's memory layout may differ from a built
  // one's.
  std::vector<std::shared_ptr<Object>> decoded() {
    std::vector<std::shared_ptr<Object>> objects;
    for (const auto& input : inputs_) objects.emplace_back(new Object(adapter_->decode(*input)));
    return objects;
  }

  static decltype(auto) plain_for(const Object& object) {
    if constexpr (kConverts) {
      return Adapter::to_plain(object);
    } else {
      return object;
    }
  }

  static std::string format_output(const auto& output) {
    if constexpr (requires { Adapter::bytes(output); }) {
      return to_hex(Adapter::bytes(output));
    } else {
      return to_hex({reinterpret_cast<const char*>(output.data()), output.size()});
    }
  }

  std::optional<Adapter> adapter_;
  std::vector<std::shared_ptr<Plain>> plain_;
  std::vector<std::shared_ptr<Object>> objects_;
  std::vector<std::shared_ptr<Input>> inputs_;
};

// The loader of an adapter, for `serve`. A std::string is both bytes and text.
template <class Adapter>
std::unique_ptr<Session> load([[maybe_unused]] std::string_view api, std::string_view values) {
  if constexpr (requires { &Adapter::write; }) {
    if (api == "stream") return std::make_unique<TypedSession<Streamed<Adapter>>>(values);
  }
  return std::make_unique<TypedSession<Adapter>>(values);
}

}  // namespace harness
