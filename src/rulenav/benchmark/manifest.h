#pragma once

#include <vector>

#include "rulenav/core/files.h"
#include "rulenav/rules/catalogue.h"
#include "rulenav/rules/sign.h"

namespace rulenav {

/// Reads one of the authors' insert_task{1..4}_dataset.json. As in their code, an entry closes
/// every exit of its node that `action_node` does not allow, whichever way the agent came.
std::vector<Sign> read_manifest(const TextFile& file, const Graph& graph,
                                const Catalogue& catalogue);

}  // namespace rulenav
