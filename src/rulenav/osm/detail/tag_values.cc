#include "rulenav/osm/detail/tag_values.h"

#include <ranges>

#include "rulenav/osm/detail/measures.h"

namespace rulenav::osm {
namespace {

/// In this order, so that the least of several is the truth of them all.
enum class Holds : std::uint8_t { kNever, kSometimes, kAlways };

Holds holds_if(bool fact) { return fact ? Holds::kAlways : Holds::kNever; }

std::string_view without_brackets(std::string_view text) {
  const std::size_t first = text.find_first_not_of("( ");
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(") ") + 1 - first);
}

/// Of one term, such as "weight>7.5", "destination" or "Mo-Fr 07:00-19:00".
Holds truth_of_term(std::string_view term, const Circumstances& circumstances) {
  if (term == "destination") return holds_if(circumstances.is_local);
  const std::size_t sign = term.find_first_of("<>");
  if (sign == std::string_view::npos) return Holds::kSometimes;
  const std::string_view property = trimmed(term.substr(0, sign));
  const bool or_equal = term.substr(sign + 1).starts_with('=');
  const std::string_view amount = term.substr(sign + (or_equal ? 2 : 1));
  const auto compared = [&](double own, std::optional<double> limit) {
    if (!limit) return Holds::kSometimes;
    return holds_if(own == *limit ? or_equal : (own > *limit) == (term[sign] == '>'));
  };
  const VehicleSize& size = circumstances.profile.size;
  if (among(property, {"weight", "weightrating"})) return compared(size.weight, tonnes_in(amount));
  if (property == "axleload") return compared(size.axle_load, tonnes_in(amount));
  if (property == "height") return compared(size.height, metres_in(amount));
  if (property == "width") return compared(size.width, metres_in(amount));
  return property == "length" ? compared(size.length, metres_in(amount)) : Holds::kSometimes;
}

Holds truth_of(std::string_view condition, const Circumstances& circumstances) {
  // These offer alternatives, of which a later one may hold though a term of the first does not.
  if (condition.contains(';') || condition.contains(" OR ")) return Holds::kSometimes;
  Holds all = Holds::kAlways;
  for (const auto term : std::views::split(condition, std::string_view(" AND ")))
    all = std::min(all, truth_of_term(without_brackets(std::string_view(term)), circumstances));
  return condition.empty() ? Holds::kSometimes : all;
}

/// "no @ (Mo; We); yes @ wet" has two clauses.
std::vector<std::string_view> clauses_of(std::string_view text) {
  std::vector<std::string_view> clauses;
  std::size_t start = 0;
  int depth = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '(') ++depth;
    if (text[i] == ')') --depth;
    if (text[i] == ';' && depth <= 0) {
      clauses.push_back(text.substr(start, i - start));
      start = i + 1;
    }
  }
  clauses.push_back(text.substr(start));
  return clauses;
}

}  // namespace

PossibleValues possible_values(const Tags& tags, std::span<const std::string> keys,
                               const Circumstances& circumstances,
                               const std::function<bool(std::string_view)>& is_known,
                               UnusedTags& unused) {
  PossibleValues possible;
  const auto take = [&](const TagValue& each, Holds holds) {
    if (possible.is_settled || holds == Holds::kNever || each.value.empty()) return;
    if (!is_known(each.value)) {
      unused[text_of(*each.tag)] = kUnknownValue;
      return;
    }
    possible.values.push_back(each);
    possible.is_settled = holds == Holds::kAlways;
  };
  for (std::size_t rank = 0; rank < keys.size() && !possible.is_settled; ++rank) {
    if (const Tag* tag = tags.find(keys[rank] + ":conditional")) {
      // The last clause that holds decides.
      for (const std::string_view clause : clauses_of(tag->second) | std::views::reverse) {
        const std::size_t at = clause.find('@');
        const std::string_view condition =
            at == std::string_view::npos ? "" : trimmed(clause.substr(at + 1));
        take({trimmed(clause.substr(0, at)), tag, rank}, truth_of(condition, circumstances));
      }
    }
    if (const Tag* tag = tags.find(keys[rank])) take({tag->second, tag, rank}, Holds::kAlways);
  }
  return possible;
}

}  // namespace rulenav::osm
