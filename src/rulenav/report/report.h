#pragma once

#include <span>
#include <string>

#include "rulenav/core/files.h"

namespace rulenav {

/// One self-contained page about finished runs. A folder that is no run stands for the runs in it.
std::string report_html(std::span<const fs::path> folders);

}  // namespace rulenav
