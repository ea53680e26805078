#include "rulenav/eval/snapshots.h"

#include <mutex>

#include "rulenav/core/version.h"

namespace rulenav {
namespace {

constexpr std::string_view kFolder = "seen";

}  // namespace

fs::path snapshot_file(const fs::path& run, const JsonValue& name) {
  if (!is_fingerprint(name.text()))
    name.source().fail("this names no view", "Make the run again, with --overwrite");
  return run / kFolder / (name.text() + ".json");
}

std::string snapshot_text(const Snapshot& snapshot) {
  Json content{{"format", kFormatVersion}};
  content.update(snapshot.describe());
  return json_text(content) + '\n';
}

void store_snapshot(const fs::path& run, const std::string& view, std::string_view text) {
  if (!is_fingerprint(view)) throw std::invalid_argument("a view's name is no fingerprint");
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  write_atomically(run / kFolder / (view + ".json"), text);
}

void store_snapshot(const fs::path& run, const Snapshot& snapshot) {
  if (!fs::exists(run / kFolder / (snapshot.view + ".json")))
    store_snapshot(run, snapshot.view, snapshot_text(snapshot));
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
