#pragma once

#include <span>
#include <string>

#include "rulenav/benchmark/audit.h"
#include "rulenav/eval/summary.h"

namespace rulenav::app {

/// Says what a run was given that a real robot lacks.
void print_labels(std::span<const std::string> labels);

void print_models(std::span<const ModelUse> models);

/// Its models and its work, with a warning of any failure.
void print_sight(const SightTally& tally);

/// What the finished run in a folder measured, and on what.
void print_setup(const fs::path& run);
/// The same, with all its figures.
void print_run(const fs::path& run, const Summary& summary);

/// A table of the levels. For built ones, also a warning for each target missed.
void print_audit(const Benchmark& benchmark, std::span<const LevelAudit> levels);

/// Writes to the file, or to standard output if there is none.
void deliver(const fs::path& file, std::string_view contents);

}  // namespace rulenav::app
