#pragma once

#include <string>
#include <vector>

#include "rulenav/core/files.h"
#include "rulenav/rules/rules.h"

namespace rulenav {

inline constexpr std::string_view kRegulationsFile = "regulations.jsonl";

/// Reads postings.jsonl, with the regulations.jsonl beside it if a sign names a regulation. An
/// empty file is a level without signs.
std::vector<Sign> read_postings(const TextFile& file, const Graph& graph,
                                const Catalogue& catalogue);

/// The contents of postings.jsonl.
std::string postings_text(const Rules& rules, const Graph& graph);

/// The contents of regulations.jsonl: those that have an id.
std::string regulations_text(const Rules& rules, const Graph& graph);

/// A file with a line for each, as in regulations.jsonl.
std::string lines_text(std::span<const Regulation> regulations, const Graph& graph);
std::vector<Regulation> read_regulations(const TextFile& file, const Graph& graph,
                                         const Catalogue& catalogue);

/// The contents of forbidden.tsv.
std::string forbidden_text(const Rules& rules, const Graph& graph);

/// Refuses a forbidden.tsv that lists other moves than `rules` forbids.
void check_forbidden(const TextFile& file, const Rules& rules, const Graph& graph);

}  // namespace rulenav
