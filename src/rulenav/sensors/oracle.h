#pragma once

#include <vector>

#include "rulenav/rules/rules.h"
#include "rulenav/sensors/sight.h"

namespace rulenav {

/// Chances for each sign, drawn anew at each visit.
struct OracleOptions {
  double miss_rate = 0;       ///< Of overlooking it.
  double confusion_rate = 0;  ///< Of reading one that was noticed as some other restriction.
};

/// Ground truth instead of pictures, for studying planners. In view are the signs of the node
/// itself that close an exit or face the traveller's approach. Its arguments must outlive it.
class OracleSight final : public Sight {
 public:
  OracleSight(const Graph& graph, const Rules& rules, const Catalogue& catalogue,
              Traveller traveller, const OracleOptions& options = {});

  Sighting look(const Viewpoint& viewpoint, Random& random) const override;

 private:
  SeenSign misread(const Rule& rule, LinkId arrival, Random& random) const;

  const Graph* graph_;
  const Rules* rules_;
  const Catalogue* catalogue_;
  OracleOptions options_;
  std::vector<const Category*> restrictions_;
};

}  // namespace rulenav
