#include "rulenav/recording/detail/timeline.h"

#include <ranges>

#include "rulenav/core/version.h"

namespace rulenav {

Json WayAhead::to_json() const {
  const char* otherwise = unseen.empty() ? "none-seen" : "unknown";
  Json line{{"state", moves.empty() || is_stale ? otherwise : "forbidden"}, {"forbidden", moves}};
  if (!unseen.empty()) line["unseen"] = unseen;
  return line;
}

std::string timeline_text(std::span<const Finding> passes, std::span<const Gap> gaps, double start,
                          double end, double step) {
  // What holds from each time to the next.
  std::map<double, WayAhead> stretches;
  const auto between = [&](double from, double to) {
    // Times are written to the millisecond, and no stretch is shorter.
    const auto at = [&](double time) {
      return stretches.try_emplace(rounded(std::clamp(time, start, std::max(start, end)), 3)).first;
    };
    return std::ranges::subrange(at(from), at(std::max(from, to)));
  };
  const auto until = [&](const Finding& sign) {
    return std::max(sign.last_time + step, sign.passed_time);
  };
  between(start, end);
  for (const Gap& gap : gaps) between(gap.from, gap.to);
  for (const Finding& sign : passes) {
    for (const double from : sign.forbids | std::views::keys) between(from, until(sign));
  }
  for (const Gap& gap : gaps) {
    for (auto& [time, stretch] : between(gap.from, gap.to)) stretch.unseen = gap.reason;
  }
  for (const Finding& sign : passes) {
    for (auto own = sign.forbids.begin(); own != sign.forbids.end();) {
      const auto& [from, moves] = *own++;
      for (auto& [time, stretch] :
           between(from, own == sign.forbids.end() ? until(sign) : own->first)) {
        stretch.moves.insert_range(moves);
        if (!moves.empty()) stretch.signs.insert(sign.id);
      }
    }
  }

  std::string text;
  for (auto from = stretches.begin(), last = std::prev(stretches.end()); from != last;) {
    const WayAhead& stretch = from->second;
    const auto to =
        std::find_if(from, last, [&](const auto& each) { return each.second != stretch; });
    Json line{{"format", kWatchFormatVersion}, {"from", from->first}, {"to", to->first}};
    line.update(stretch.to_json());
    line["signs"] = stretch.signs;
    text += json_text(line) + '\n';
    from = to;
  }
  return text;
}

}  // namespace rulenav
