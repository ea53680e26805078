#pragma once

#include <string>

#include "rulenav/core/files.h"
#include "rulenav/core/parallel.h"

namespace rulenav {

/// Downloads `url` to `destination`, which appears only when it is whole. Bytes gather in
/// `destination`.part, so a retry or a later call goes on from where the last one broke off; the
/// address must therefore name contents that never change. `progress` counts bytes.
void download(const std::string& url, const fs::path& destination, const Progress& progress = {});

}  // namespace rulenav
