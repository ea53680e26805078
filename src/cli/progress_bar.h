#pragma once

#include <string>

#include "rulenav/core/parallel.h"

namespace rulenav::cli {

/// Shows progress on standard error: a bar in a terminal, and in a log a line every few seconds.
Progress show_progress(std::string label);

}  // namespace rulenav::cli
