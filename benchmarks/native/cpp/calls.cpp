#include <absl/time/time.h>
#include <benchmark/benchmark.h>

#include <cereal/archives/binary.hpp>
#include <cereal/types/chrono.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>
#include <chrono>
#include <cstdlib>
#include <fstream>
#include <nlohmann/json.hpp>
#include <spanstream>
#include <sstream>
#include <stdexcept>

using Time = std::chrono::sys_time<std::chrono::milliseconds>;

template <>
struct nlohmann::adl_serializer<Time> {
  static void to_json(json& to, Time value) {
    const absl::Time time = absl::FromUnixMillis(value.time_since_epoch().count());
    to = absl::FormatTime("%E4Y-%m-%dT%H:%M:%E*SZ", time, absl::UTCTimeZone());
  }

  static void from_json(const json& from, Time& to) {
    absl::Time time;
    if (!absl::ParseTime(absl::RFC3339_full, from.get_ref<const std::string&>(), &time, nullptr)) {
      throw std::invalid_argument("not a time");
    }
    to = Time(std::chrono::milliseconds(absl::ToUnixMillis(time)));
  }
};

struct Document {
  int Id = 0;
  std::string Name, Content;
  Time ExpirationDate;
  void serialize(auto& archive) { archive(Id, Name, Content, ExpirationDate); }
  NLOHMANN_DEFINE_TYPE_INTRUSIVE(Document, Id, Name, Content, ExpirationDate)
};

struct Person {
  static constexpr auto kDataset = "person";
  int Age = 0;
  Time Birthday;
  std::string Name;
  std::vector<Document> Documents;
  void serialize(auto& archive) { archive(Age, Birthday, Name, Documents); }
  NLOHMANN_DEFINE_TYPE_INTRUSIVE(Person, Age, Birthday, Name, Documents)
};

struct ColorGroup {
  static constexpr auto kDataset = "colorgroup";
  int id = 0;
  std::string name;
  std::vector<std::string> colors;
  void serialize(auto& archive) { archive(id, name, colors); }
  NLOHMANN_DEFINE_TYPE_INTRUSIVE(ColorGroup, id, name, colors)
};

struct Cereal {
  static std::string encode(const auto& value) {
    static std::ostringstream scratch;
    cereal::BinaryOutputArchive{scratch.seekp(0)}(value);
    return std::string(scratch.view().substr(0, scratch.tellp()));
  }

  template <class T>
  static T decode(const std::string& data) {
    std::ispanstream stream(data);
    T value;
    cereal::BinaryInputArchive{stream}(value);
    return value;
  }
};

struct Nlohmann {
  static std::string encode(const auto& value) { return nlohmann::json(value).dump(); }

  template <class T>
  static T decode(const std::string& data) {
    return nlohmann::json::parse(data).get<T>();
  }
};

template <class T>
std::vector<T> load() {
  std::ifstream file(std::string(std::getenv("DATASETS")) + "/" + T::kDataset + "/values.jsonl");
  std::vector<T> values;
  for (std::string line; std::getline(file, line);) {
    values.push_back(nlohmann::json::parse(line).template get<T>());
  }
  return values;
}

// Each dataset's value count is a power of two.
template <class Library, class T>
void Serialize(benchmark::State& state) {
  const auto values = load<T>();
  std::size_t cursor = 0;
  for (auto _ : state) {
    benchmark::DoNotOptimize(Library::encode(values[cursor++ & (values.size() - 1)]));
  }
}

template <class Library, class T>
void Deserialize(benchmark::State& state) {
  std::vector<std::string> inputs;
  for (const auto& value : load<T>()) inputs.push_back(Library::encode(value));
  std::size_t cursor = 0;
  for (auto _ : state) {
    benchmark::DoNotOptimize(Library::template decode<T>(inputs[cursor++ & (inputs.size() - 1)]));
  }
}

BENCHMARK(Serialize<Cereal, Person>);
BENCHMARK(Deserialize<Cereal, Person>);
BENCHMARK(Serialize<Cereal, ColorGroup>);
BENCHMARK(Deserialize<Cereal, ColorGroup>);
BENCHMARK(Serialize<Nlohmann, Person>);
BENCHMARK(Deserialize<Nlohmann, Person>);
BENCHMARK(Serialize<Nlohmann, ColorGroup>);
BENCHMARK(Deserialize<Nlohmann, ColorGroup>);
