// Times as RFC 3339 and bytes as Base64, for text formats. Abseil does both. std::chrono is slower,
// and cannot parse a fraction with more digits than its unit has.
#pragma once

#include <absl/strings/escaping.h>
#include <absl/time/time.h>

#include <chrono>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace mapping {

template <class Unit>
std::string to_text(std::chrono::sys_time<Unit> value) {
  const absl::Time time = absl::UnixEpoch() + absl::FromChrono(value.time_since_epoch());
  return absl::FormatTime("%E4Y-%m-%dT%H:%M:%E*SZ", time, absl::UTCTimeZone());
}

template <class Unit>
void from_text(std::string_view text, std::chrono::sys_time<Unit>& to) {
  absl::Time time;
  std::string error;
  if (!absl::ParseTime(absl::RFC3339_full, text, &time, &error)) throw std::invalid_argument(error);
  const std::chrono::microseconds since_1970(absl::ToUnixMicros(time));
  to = std::chrono::sys_time<Unit>(std::chrono::floor<Unit>(since_1970));
}

inline std::string to_text(const std::vector<std::uint8_t>& bytes) {
  return absl::Base64Escape({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

inline void from_text(std::string_view text, std::vector<std::uint8_t>& to) {
  std::string bytes;
  if (!absl::Base64Unescape(text, &bytes)) throw std::invalid_argument("not Base64");
  to.assign(bytes.begin(), bytes.end());
}

}  // namespace mapping
