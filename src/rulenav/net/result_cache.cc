#include "rulenav/net/result_cache.h"

#include <chrono>
#include <fstream>

#include "rulenav/core/geometry.h"
#include "rulenav/core/hash.h"
#include "rulenav/core/version.h"

namespace rulenav {
namespace {

TimedResult timed(const std::function<Json()>& compute) {
  const auto start = std::chrono::steady_clock::now();
  Json value = compute();
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  return {std::move(value), rounded(taken.count(), 3)};
}

std::optional<TimedResult> read_entry(const fs::path& file) {
  std::ifstream stream(file);
  const Json entry = parsed_json(std::string(std::istreambuf_iterator(stream), {}));
  if (!entry.contains("result") || !entry.contains("check") || !entry.contains("seconds") ||
      !entry["seconds"].is_number() ||
      entry["check"] != fingerprint_of({json_text(entry["result"])})) {
    return std::nullopt;
  }
  return TimedResult{entry["result"], entry["seconds"].get<double>()};
}

}  // namespace

TimedResult ResultCache::get(const std::string& key, const std::function<Json()>& compute) const {
  if (folder_.empty()) return timed(compute);
  const fs::path file = folder_ / key.substr(0, 2) / (key + ".json");
  const std::scoped_lock lock(locks_[hash_of(key) % locks_.size()]);
  if (auto stored = read_entry(file)) return std::move(*stored);

  TimedResult fresh = timed(compute);
  const Json entry{{"format", kFormatVersion},
                   {"seconds", fresh.seconds},
                   {"check", fingerprint_of({json_text(fresh.value)})},
                   {"result", fresh.value}};
  try {
    write_atomically(file, json_text(entry) + '\n');
  } catch (const Error&) {
    // Another process may have been writing the same entry.
    if (!fs::is_regular_file(file)) throw;
  }
  return fresh;
}

std::string fingerprint_of(const Image& image) {
  const Image whole = image.isContinuous() ? image : image.clone();
  return fingerprint_of({std::to_string(whole.cols), {whole.ptr<char>(), 3 * whole.total()}});
}

}  // namespace rulenav
