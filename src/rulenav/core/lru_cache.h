#pragma once

#include <cstdint>
#include <functional>
#include <list>
#include <mutex>
#include <unordered_map>

namespace rulenav {

/// Keeps the values used last, up to a number of bytes. Safe to share between threads. Values are
/// copied out, so they should be cheap to copy.
template <class Value>
class LruCache {
 public:
  LruCache(std::size_t max_bytes, std::function<std::size_t(const Value&)> bytes_of)
      : max_bytes_(max_bytes), bytes_of_(std::move(bytes_of)) {}

  Value get(std::uint64_t key, const auto& make) {
    std::unique_lock lock(mutex_);
    if (const auto known = by_key_.find(key); known != by_key_.end()) {
      newest_first_.splice(newest_first_.begin(), newest_first_, known->second);
      return known->second->second;
    }
    lock.unlock();
    Value value = make();
    lock.lock();
    if (by_key_.contains(key) || bytes_of_(value) > max_bytes_) return value;
    by_key_[key] = newest_first_.emplace(newest_first_.begin(), key, value);
    bytes_ += bytes_of_(value);
    while (bytes_ > max_bytes_) {
      bytes_ -= bytes_of_(newest_first_.back().second);
      by_key_.erase(newest_first_.back().first);
      newest_first_.pop_back();
    }
    return value;
  }

  std::size_t bytes() const {
    const std::scoped_lock lock(mutex_);
    return bytes_;
  }

 private:
  using Entries = std::list<std::pair<std::uint64_t, Value>>;

  std::size_t max_bytes_;
  std::function<std::size_t(const Value&)> bytes_of_;
  mutable std::mutex mutex_;
  std::size_t bytes_ = 0;
  Entries newest_first_;
  std::unordered_map<std::uint64_t, typename Entries::iterator> by_key_;
};

}  // namespace rulenav
