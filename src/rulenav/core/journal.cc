#include "rulenav/core/journal.h"

#include "rulenav/core/version.h"

namespace rulenav {

Journal::Journal(fs::path file) : file_(std::move(file)) {
  // Processes that share a sound journal, as they do a model's, must not replace it.
  if (load(file_) && !entries_.empty()) {
    stream_.open(file_, std::ios::binary | std::ios::app);
  } else {
    rewrite();
  }
}

void Journal::consult(const fs::path& file) {
  const std::scoped_lock lock(mutex_);
  load(file);
}

bool Journal::load(const fs::path& file) {
  std::ifstream stored(file, std::ios::binary);
  bool sound = true;
  for (std::string line; std::getline(stored, line);) {
    // A kill can cut the last line anywhere. Whatever cannot be read is done again.
    const Json entry = parsed_json(line);
    const bool whole =
        entry.contains("key") && entry["key"].is_string() && entry.contains("result");
    const bool fresh = whole && entries_.insert_or_assign(entry["key"], Entry{line}).second;
    sound = sound && fresh && !stored.eof();
  }
  return sound;
}

Json Journal::result(const std::string& key, const std::function<Json()>& step,
                     const std::function<bool(const Json&)>& still_holds) {
  std::unique_lock lock(mutex_);
  const auto known = entries_.find(key);
  const Json stored = known == entries_.end() ? Json() : parsed_json(known->second.line);
  if (known != entries_.end()) known->second.asked_for = true;
  lock.unlock();
  if (!stored.is_null() && (!still_holds || still_holds(stored["result"]))) return stored["result"];

  Json fresh = step();
  const std::string line =
      json_text(Json{{"format", kFormatVersion}, {"key", key}, {"result", fresh}});
  lock.lock();
  entries_[key] = {line, true};
  if (!(stream_ << line << '\n' << std::flush)) {
    Source{file_}.fail("cannot write it", "Free some space, and run this again to resume");
  }
  return fresh;
}

std::vector<Json> Journal::results() {
  const std::scoped_lock lock(mutex_);
  std::vector<Json> all;
  all.reserve(entries_.size());
  for (const auto& [key, entry] : entries_) all.push_back(parsed_json(entry.line)["result"]);
  return all;
}

void Journal::tidy() {
  const std::scoped_lock lock(mutex_);
  std::erase_if(entries_, [](const auto& entry) { return !entry.second.asked_for; });
  rewrite();
}

void Journal::rewrite() {
  std::string text;
  for (const auto& [key, entry] : entries_) text += entry.line + '\n';
  write_atomically(file_, text);
  stream_ = std::ofstream(file_, std::ios::binary | std::ios::app);
}

}  // namespace rulenav
