#include "rulenav/benchmark/checkpoint.h"

#include "rulenav/core/json.h"
#include "rulenav/core/text.h"
#include "rulenav/core/version.h"

namespace rulenav {

PartialSum Checkpoint::load(std::size_t size) const {
  PartialSum sum{0, std::vector<double>(size)};
  if (std::error_code unreadable; !fs::exists(file_, unreadable)) return sum;
  try {
    with_json(read_text(file_), [&](const JsonValue& stored) {
      stored.check_format();
      PartialSum saved{static_cast<std::size_t>(stored.at("passes").integer())};
      for (const JsonValue& value : stored.at("values").items())
        saved.values.push_back(value.number());
      if (saved.values.size() == size) sum = std::move(saved);
    });
  } catch (const Error& error) {
    warn(formatted("Starting afresh. {}", error.what()));
  }
  return sum;
}

void Checkpoint::save_if_due(const PartialSum& sum) {
  if (file_.empty() || std::chrono::steady_clock::now() - saved_ < interval_) return;
  try {
    write_atomically(
        file_, json_text(Json{
                   {"format", kFormatVersion}, {"passes", sum.passes}, {"values", sum.values}}));
    saved_ = std::chrono::steady_clock::now();
  } catch (const std::runtime_error& error) {
    warn(formatted("This job will not resume after a kill. {}", error.what()));
    file_.clear();
  }
}

void Checkpoint::discard() const {
  std::error_code absent;
  fs::remove(file_, absent);
}

}  // namespace rulenav
