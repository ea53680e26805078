#include "rulenav/siting/siting.h"

#include "rulenav/siting/detail/level_siting.h"
#include "rulenav/siting/region.h"
#include "rulenav/streets/widths.h"

namespace rulenav {
namespace {

TrafficSide usual_side(Siting style, const Region& region) {
  if (style == Siting::kUk) return TrafficSide::kLeft;
  const bool either =
      style == Siting::kEastAsia || style == Siting::kMixed || style == region.style;
  return either ? region.side : TrafficSide::kRight;
}

/// With copies of their regulations, numbered from 1.
std::vector<SignedRegulation> numbered_regulations(std::span<const Sign> signs) {
  std::vector<SignedRegulation> all = regulations_of(signs);
  for (std::int64_t id = 0; auto& [regulation, own] : all) {
    if (regulation->id != 0)
      throw Error("these signs are sited already", "Build the benchmark again");
    if (!regulation->action_codes.empty())
      throw Error("the signs of a manifest cannot be sited", "Leave out --siting");
    auto copy = std::make_shared<Regulation>(*regulation);
    copy->id = ++id;
    regulation = copy;
    for (Sign& sign : own) sign.regulation = copy;
  }
  return all;
}

Region region_for(const Benchmark& benchmark) {
  return region_of(benchmark.graph.plane().unproject({}));
}

Siting style_for(const Benchmark& benchmark) {
  return benchmark.siting == Siting::kSurveyed ? region_for(benchmark).style : benchmark.siting;
}

}  // namespace

void lay_out_streets(Benchmark& benchmark, const SitingOptions& options) {
  Graph& graph = benchmark.graph;
  const Region region = region_for(benchmark);
  benchmark.siting = options.style.value_or(region.style);
  if (benchmark.siting == Siting::kFixed) {
    if (options.side == TrafficSide::kLeft)
      throw Error("the fixed stand is on the right", "Choose another --siting");
    if (options.width)
      throw Error("the fixed stand has one width of street", "Choose another --siting");
    graph.set_roadways({});
    return;
  }
  benchmark.traffic_side = options.side.value_or(usual_side(style_for(benchmark), region));
  if (options.width) {
    set_one_width(graph, *options.width);
    return;
  }
  if (!graph.has_roadways()) draw_widths(graph, benchmark.seed);
  leave_medians(graph);
}

SitingAccount site_signs(Benchmark& benchmark) {
  SitingAccount account;
  const std::optional<Signage> signage = signage_of(benchmark);
  if (!signage) return account;
  for (auto& [level, signs] : benchmark.levels) {
    if (level == 0) continue;
    const Rules rules = benchmark.rules(level);
    const std::vector<SignedRegulation> regulations = numbered_regulations(rules.signs());
    siting::LevelSiting sited(benchmark, *signage, rules, style_for(benchmark), level, account);
    for (const Sign& sign : signs) {
      if (!sign.regulation) sited.put_surveyed(sign);
    }
    for (const Sign& sign :
         regulations | std::views::transform(&SignedRegulation::signs) | std::views::join) {
      if (sign.pinned) sited.put_surveyed(sign);
    }
    for (const auto& [regulation, own] : regulations) sited.sign(regulation, own.front().design);
    signs = sited.signs();
    // As a stored level lists them.
    std::ranges::stable_sort(signs, {}, &Sign::node);
  }
  return account;
}

}  // namespace rulenav
