#pragma once

#include <functional>

#include "rulenav/rules/rules.h"
#include "rulenav/sim/episode.h"
#include "rulenav/streets/street_plan.h"

namespace rulenav {

/// A sign is in time if it is read within so many metres of the move that it forbids. On a one-way
/// street, that counts from where the traveller joined the street.
inline constexpr double kMemoryMetres = 50;

/// Whether one who looks all round from `eye` can read the sign: it faces them, is large enough,
/// and no building is in the way. The plan is as it is seen from there.
bool is_legible(const Sign& sign, const StreetPlan& plan, Vec2 eye);

/// Finds the ways to a forbidden move on which no sign tells of it. Its arguments must outlive it.
class Knowability {
 public:
  /// The ways are those that are legal under `rules`, from the start of any episode.
  Knowability(const StreetPlan& plan, const Rules& rules, const Catalogue& catalogue,
              Traveller traveller, std::span<const Episode> episodes);

  /// Whether something besides the buildings stands between a node and a sign.
  using Hidden = std::function<bool(NodeId, const Sign&)>;

  /// The nodes at which a traveller can meet the regulation without having read any of `signs`. A
  /// sign that is legible from each would mend that.
  std::vector<NodeId> uninformed_at(const Regulation& regulation, std::span<const Sign> signs,
                                    const Hidden& hidden = {}) const;
  /// Whether the node is among those. It searches only there, however long the street.
  bool is_uninformed_at(NodeId node, const Regulation& regulation,
                        std::span<const Sign> signs) const;

  /// Whether the sign's category forbids all that the regulation does, or is the sign of its
  /// one-way street or roundabout.
  bool tells_of(const Sign& sign, const Regulation& regulation) const;

 private:
  using IsInformed = std::function<bool(NodeId)>;

  bool can_read(NodeId node, const Sign& sign, const Regulation& regulation) const;
  /// Searches backwards from the forbidden moves, and stops where a sign can be read.
  std::vector<NodeId> uninformed_by(const Regulation& regulation, std::span<const LinkId> links,
                                    const IsInformed& is_informed) const;
  /// The links on which one can legally come to `next`, and take it.
  std::vector<LinkId> ways_onto(LinkId next) const;
  bool is_reached(LinkId link) const { return reached_[link.index()]; }
  /// The links that it would forbid the traveller, were it of that category.
  std::vector<LinkId> forbidden_by(Regulation regulation, const std::string& category) const;

  const StreetPlan* plan_;
  const MoveMask* mask_;
  const Catalogue* catalogue_;
  Traveller traveller_;
  std::vector<bool> is_start_;
  std::vector<bool> reached_;
};

}  // namespace rulenav
