#pragma once

#include <format>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace rulenav {

std::string formatted_with(std::string_view pattern, std::format_args arguments);

/// As std::format, whose code would otherwise be compiled again in every file that calls it.
template <class... Arguments>
std::string formatted(std::format_string<Arguments...> pattern, Arguments&&... arguments) {
  return formatted_with(pattern.get(), std::make_format_args(arguments...));
}

std::string_view trimmed(std::string_view text);

/// Lower case, with spaces and underscores as hyphens: "Turn Around" equals "turn_around".
std::string folded(std::string_view text);

/// The finite number that the whole text spells, if it does.
std::optional<double> parse_number(std::string_view text);

/// An id without the ".0" that spreadsheets and data frames add to whole numbers.
std::string_view canonical_id(std::string_view text);

/// The lines of a text, whichever of LF, CRLF and CR ends them.
std::vector<std::string_view> lines_of(std::string_view text);

/// Removes the first such line from `text`, and returns it. It needs no memory for the others.
std::string_view take_line(std::string_view& text);

/// The value of an environment variable, trimmed; empty if it is not set.
std::string environment_value(const char* variable);

/// The text with each occurrence of a key starred out.
std::string without_key(std::string text, std::string_view key);

template <class Range>
std::string joined(const Range& parts, std::string_view separator = ", ") {
  std::string text;
  for (bool first = true; const auto& part : parts) {
    if (!first) text += separator;
    text += part;
    first = false;
  }
  return text;
}

}  // namespace rulenav
