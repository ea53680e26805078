#pragma once

#include <span>
#include <string>

#include "rulenav/report/replay_frames.h"

namespace rulenav {

/// One self-contained page about finished runs, and the injected pictures of some benchmarks. A
/// folder that is no run stands for the runs in it.
std::string report_html(std::span<const fs::path> folders, std::span<const fs::path> benchmarks,
                        const FrameSource& frame_source = {});

}  // namespace rulenav
