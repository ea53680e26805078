#include "rulenav/eval/snapshots.h"

#include <mutex>
#include <nlohmann/json.hpp>

#include "rulenav/core/version.h"

namespace rulenav {
namespace {

constexpr std::string_view kFolder = "seen";

bool is_fingerprint(std::string_view name) {
  return name.size() == 16 && name.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

}  // namespace

fs::path snapshot_file(const fs::path& run, const JsonValue& name) {
  if (!is_fingerprint(name.text()))
    name.source().fail("this names no view", "Make the run again, with --overwrite");
  return run / kFolder / (name.text() + ".json");
}

void store_snapshot(const fs::path& run, const Snapshot& snapshot) {
  const fs::path file = run / kFolder / (snapshot.view + ".json");
  if (fs::exists(file)) return;
  Json content{{"format", kFormatVersion}};
  content.update(snapshot.describe());
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  write_atomically(file, content.dump() + '\n');
}

void keep_only_snapshots(const fs::path& run, const std::set<fs::path>& wanted) {
  if (!fs::is_directory(run / kFolder)) return;
  for (const fs::path& file : std::set<fs::path>(fs::directory_iterator(run / kFolder), {})) {
    if (file.extension() == ".json" && is_fingerprint(file.stem().string()) &&
        !wanted.contains(file))
      fs::remove(file);
  }
}

}  // namespace rulenav
