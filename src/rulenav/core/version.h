#pragma once

#include <string_view>

namespace rulenav {

/// The version of every stored format. Raising it needs a tested reader for the earlier ones.
inline constexpr int kFormatVersion = 1;

std::string_view program_version();

}  // namespace rulenav
