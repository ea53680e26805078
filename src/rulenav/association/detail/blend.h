// The weights of `terms_of` in the log odds that a move is forbidden. `./run bench fit_blend` fits
// and rewrites them.

#pragma once

#include <array>

namespace rulenav::association {

inline constexpr std::array kBlendOnDrivenStreets{0.96, 0.28, -0.37};
inline constexpr std::array kBlendOnGivenStreets{0.90, 0.59, -0.13};

}  // namespace rulenav::association
