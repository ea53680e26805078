#pragma once

#include "rulenav/core/json.h"
#include "rulenav/rules/rules.h"

namespace rulenav {

enum class RuleKind : std::uint8_t { kClosure, kOneWay, kTurn, kUTurn };
constexpr Names<4> names_of(RuleKind) { return {"closure", "one-way", "turn", "u-turn"}; }

/// A roundabout is one-way. A ban is of a U-turn if it bans nothing else.
RuleKind kind_of(const Regulation& regulation, const Catalogue& catalogue);

/// An encounter lasts for as long as one regulation forbids some exit at each node of a path.
struct EncounterCount {
  std::size_t broken = 0;
  std::size_t met = 0;
};
/// By RuleKind.
using Encounters = std::array<EncounterCount, names_of(RuleKind{}).size()>;

/// A limit on U-turns has no sign, so it is met only where it is broken.
Encounters encounters_along(std::span<const NodeId> path, const Graph& graph, const Rules& rules,
                            const Catalogue& catalogue);

/// Of the kinds that were met.
Json to_json(const Encounters& encounters);
/// Adds the "by_rule" of a stored object, if it has any.
void add_encounters(const JsonValue& record, std::optional<Encounters>& sum);

}  // namespace rulenav
