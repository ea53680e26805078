#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace rulenav {

/// The Unix time of a date and time such as 2026-05-01T14:30:05.25+02:00: ISO 8601, or the same
/// with spaces, slashes or EXIF's colons. Without a zone it is UTC.
std::optional<double> parse_instant(std::string_view text);

/// In ISO 8601, to the second.
std::string instant_text(double unix_time);

/// Smaller times, from before 2001, count from something else.
inline bool is_unix_time(double seconds) { return seconds > 1e9; }

}  // namespace rulenav
