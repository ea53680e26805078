#pragma once

#include <set>

#include "rulenav/recording/detail/findings.h"

namespace rulenav {

/// A stretch of the recording in which a sign could have gone unseen.
struct Gap {
  double from = 0;
  double to = 0;
  std::string reason;
};

/// What is known of it, for a stretch of time.
struct WayAhead {
  std::set<std::string_view> moves;  ///< That are forbidden.
  std::set<std::size_t> signs;
  std::set<std::string_view> categories;  ///< A live stream's signs have no numbers yet.
  std::string unseen;                     ///< Why more may be forbidden.
  bool is_stale = false;                  ///< No frames come, so nothing is known.

  bool operator==(const WayAhead&) const = default;
  /// Its state, its moves and any reason.
  Json to_json() const;
};

/// The contents of timeline.jsonl. A frame lasts `step`. Where gaps overlap, the last one's reason
/// is given.
std::string timeline_text(std::span<const Finding> passes, std::span<const Gap> gaps, double start,
                          double end, double step);

}  // namespace rulenav
