#pragma once

#include <span>
#include <vector>

#include "rulenav/rules/move_mask.h"
#include "rulenav/rules/sign.h"

namespace rulenav {

/// What a regulation asks of one traveller at one node.
struct Rule {
  std::shared_ptr<const Regulation> regulation;
  NodeId node;
  bool restricts = false;
  ExitSet forbidden;  ///< To those whom it applies to.

  bool is_turn() const { return regulation->extent == Extent::kTurn; }
  bool applies(LinkId arrival, const Trail& trail) const;
};

/// Adds a regulation whose links are spelled out to a mask, whomever it binds.
void enforce(MoveMask& mask, const Graph& graph, const Regulation& regulation);

/// The regulations and signs of one level, compiled for one traveller. Immutable.
class Rules {
 public:
  /// No signs at all.
  explicit Rules(const Graph& graph) : mask_(graph) {}
  /// The regulations that the signs put in force.
  Rules(const Graph& graph, std::span<const Sign> signs, const Catalogue& catalogue,
        Traveller traveller, UTurns u_turns = UTurns::kAnywhere);
  /// Without signs, as on a map.
  Rules(const Graph& graph, std::span<const Regulation> regulations, const Catalogue& catalogue,
        Traveller traveller, UTurns u_turns = UTurns::kAnywhere);

  const MoveMask& mask() const { return mask_; }
  UTurns u_turns() const { return u_turns_; }
  /// By node.
  std::span<const Sign> signs() const { return signs_; }
  std::span<const Rule> all() const { return rules_; }
  std::span<const Rule> at(NodeId node) const;
  /// Whether a regulation restricts the traveller here, whichever approach it governs.
  bool restricts_at(NodeId node) const;

 private:
  void add(const Graph& graph, const std::shared_ptr<const Regulation>& regulation,
           const Catalogue& catalogue, Traveller traveller);

  std::vector<Rule> rules_;  ///< By node.
  std::vector<Sign> signs_;
  MoveMask mask_;
  UTurns u_turns_ = UTurns::kAnywhere;
};

}  // namespace rulenav
