#pragma once

#include <memory>

#include "rulenav/shield/explore_prices.h"
#include "rulenav/shield/planner.h"

namespace rulenav {

namespace exploring {
struct DetourTokens;
struct Prospects;
/// Stands for the built-in network, in order to train it.
using Guesser = std::function<Prospects(const DetourTokens&)>;
}  // namespace exploring

/// The `explore` planner. It takes the first move of the cheapest way round, through the streets of
/// the map and a guess at those not yet seen, and chooses again as it learns more.
std::unique_ptr<Planner> explore_planner(Closures closures = Closures::kLink,
                                         const ExplorePrices& prices = {},
                                         exploring::Guesser guesser = {});

}  // namespace rulenav
