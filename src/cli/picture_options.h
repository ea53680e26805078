#pragma once

#include "cli/command.h"

namespace rulenav::cli {
Option bind_packs(Command& command, std::vector<fs::path>& packs);
}
