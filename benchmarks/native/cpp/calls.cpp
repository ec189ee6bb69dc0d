#include <benchmark/benchmark.h>

#include <cereal/archives/binary.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>
#include <chrono>
#include <cstdlib>
#include <fstream>
#include <nlohmann/json.hpp>
#include <spanstream>
#include <sstream>

// Times are milliseconds since 1970, since neither library has a form of its own for them.
struct Document {
  int Id = 0;
  std::string Name, Content;
  std::int64_t ExpirationDate = 0;
  void serialize(auto& archive) { archive(Id, Name, Content, ExpirationDate); }
  NLOHMANN_DEFINE_TYPE_INTRUSIVE(Document, Id, Name, Content, ExpirationDate)
};

struct Person {
  static constexpr auto kDataset = "person";
  int Age = 0;
  std::int64_t Birthday = 0;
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
    std::ostringstream stream;
    cereal::BinaryOutputArchive{stream}(value);
    return std::move(stream).str();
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

bool count_times(int, nlohmann::json::parse_event_t, nlohmann::json& node) {
  std::chrono::sys_time<std::chrono::milliseconds> time;
  if (node.is_string() &&
      std::istringstream(node.get<std::string>()) >> std::chrono::parse("%FT%TZ", time)) {
    node = time.time_since_epoch().count();
  }
  return true;
}

template <class T>
std::vector<T> load() {
  std::ifstream file(std::string(std::getenv("DATASETS")) + "/" + T::kDataset + "/values.jsonl");
  std::vector<T> values;
  for (std::string line; std::getline(file, line);) {
    values.push_back(nlohmann::json::parse(line, count_times).template get<T>());
  }
  return values;
}

// Each dataset has a power of two of values.
template <class Library, class T>
void Serialize(benchmark::State& state) {
  const auto values = load<T>();
  std::size_t turn = 0;
  for (auto _ : state) {
    benchmark::DoNotOptimize(Library::encode(values[turn++ & (values.size() - 1)]));
  }
}

template <class Library, class T>
void Deserialize(benchmark::State& state) {
  std::vector<std::string> inputs;
  for (const auto& value : load<T>()) inputs.push_back(Library::encode(value));
  std::size_t turn = 0;
  for (auto _ : state) {
    benchmark::DoNotOptimize(Library::template decode<T>(inputs[turn++ & (inputs.size() - 1)]));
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
