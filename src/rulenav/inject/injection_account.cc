#include "rulenav/inject/injection_account.h"

namespace rulenav {
namespace {

Json to_json(const Gaussian& gaussian) {
  return {{"weight", gaussian.weight}, {"mean", gaussian.mean}, {"deviation", gaussian.deviation}};
}

Json sign_entry(const PlacedSign& sign, const Placement& placement, const Graph& graph) {
  Json takes = Json::array();
  for (const PlacementAttempt& attempt : sign.takes) {
    takes.push_back(to_json(attempt));
    takes.back()["passed"] = placement.passes(attempt);
  }
  return {{"node", graph.name(sign.planned.node)},
          {"category", sign.planned.category},
          {"design", sign.planned.design},
          {"fate", name_of(sign.fate)},
          {"moved", sign.moved()},
          {"takes", takes}};
}

/// Looks at a sign from its own node, with some of the street about it.
Camera camera_on(const Graph& graph, const Sign& posting) {
  const Heading bearing =
      heading_of(graph.plane().project(posting.position) - graph.position(posting.reader()));
  const double towards_road = turn_between(bearing, posting.facing.opposite());
  return {.heading = bearing.turned(std::clamp(towards_road, -12.0, 12.0)),
          .fov = 66,
          .size = {440, 330}};
}

/// Evenly spread over the signs, so that none is picked for its looks.
Json examples_of(const RenderContext& context, const Pictures& after, std::span<const Sign> signs,
                 std::size_t wanted) {
  std::vector<Json> examples(std::min(wanted, signs.size()));
  parallel_for(examples.size(), [&](std::size_t i) {
    const Sign& posting = signs[i * signs.size() / examples.size()];
    const Camera camera = camera_on(context.graph, posting);
    examples[i] = {{"node", context.graph.name(posting.reader())},
                   {"category", posting.category},
                   {"before", data_url(context.backdrop.view(posting.reader(), camera))},
                   {"after", data_url(after.view(posting.reader(), camera))}};
  });
  return examples;
}

}  // namespace

Json account_of(const Injection& injection, const InjectOptions& options,
                const RenderContext& context, const std::vector<Sign>& standing,
                const fs::path& place) {
  const auto& [road_finder, retoucher, judge] = options.specialists;
  const Placement& placement = injection.cast;
  Json account{{"road_mask", road_finder ? road_finder.name : "geometry"},
               {"synthesis", retoucher ? retoucher.name : "composite"},
               {"score_model", judge ? Json(judge.name) : Json()},
               {"least_likeness", kLeastLikeness},
               {"bad_panoramas", injection.problems.size()},
               {"mixture", nullptr},
               {"signs", Json::array()}};
  if (placement.mixture) {
    account["mixture"] = {{"two_modes", placement.mixture->two_modes},
                          {"low", to_json(placement.mixture->low)},
                          {"high", to_json(placement.mixture->high)}};
  }
  for (const PlacedSign& sign : placement.signs)
    account["signs"].push_back(sign_entry(sign, placement, context.graph));

  std::unique_ptr<Pictures> after;
  if (injection.panoramas > 0) {
    after = std::make_unique<Overlay>(context.graph, context.backdrop, place / kPanoramasFolder, 0);
  } else {
    after = std::make_unique<SignedPictures>(context, standing);
  }
  account["examples"] = examples_of(context, *after, standing, options.examples);
  return account;
}

}  // namespace rulenav
