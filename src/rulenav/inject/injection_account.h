#pragma once

#include "rulenav/inject/injection.h"

namespace rulenav {

/// What injection.json says of a finished job: its methods, each sign's fate, the mixture, and some
/// pictures before and after. `standing` are the level's new postings, and `place` its folder.
Json account_of(const Injection& injection, const InjectOptions& options,
                const RenderContext& context, const std::vector<Sign>& standing,
                const fs::path& place);

}  // namespace rulenav
