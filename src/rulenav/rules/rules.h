#pragma once

#include <span>
#include <vector>

#include "rulenav/rules/catalogue.h"
#include "rulenav/rules/move_mask.h"
#include "rulenav/rules/posting.h"

namespace rulenav {

/// A posting and what it asks of one traveller.
struct Rule {
  Posting posting;
  bool restricts = false;
  /// Exits of the posting's node: to everyone, or to those who come by the posting's approach.
  ExitSet forbidden;
};

Rule compile(const Graph& graph, Posting posting, const Category& category, Traveller traveller);

/// The signs of one level, compiled for one traveller. Immutable.
class Rules {
 public:
  /// No signs at all.
  explicit Rules(const Graph& graph) : mask_(graph) {}
  Rules(const Graph& graph, std::span<const Posting> postings, const Catalogue& catalogue,
        Traveller traveller);

  const MoveMask& mask() const { return mask_; }
  std::span<const Rule> all() const { return rules_; }
  std::span<const Rule> at(NodeId node) const;
  /// Whether a sign that restricts the traveller stands here, whichever approach it governs.
  bool restricts_at(NodeId node) const;

 private:
  std::vector<Rule> rules_;  ///< By node.
  MoveMask mask_;
};

}  // namespace rulenav
