#include "rulenav/inject/injection_account.h"

#include <nlohmann/json.hpp>

namespace rulenav {
namespace {

Json to_json(const Gaussian& gaussian) {
  return {{"weight", gaussian.weight}, {"mean", gaussian.mean}, {"deviation", gaussian.deviation}};
}

Json sign_entry(const Casting& sign, const Cast& cast, const Graph& graph) {
  Json takes = Json::array();
  for (const Take& take : sign.takes) {
    takes.push_back(to_json(take));
    takes.back()["passed"] = cast.passes(take);
  }
  return {{"node", graph.name(sign.planned.node)},
          {"category", sign.planned.category},
          {"design", sign.planned.design},
          {"fate", name_of(sign.fate)},
          {"moved", sign.moved()},
          {"takes", takes}};
}

/// Evenly spread over the signs, so that none is picked for its looks.
Json examples_of(const Stage& stage, const Pictures& after, std::span<const Posting> signs,
                 std::size_t wanted) {
  std::vector<Json> examples(std::min(wanted, signs.size()));
  parallel_for(examples.size(), [&](std::size_t i) {
    const Posting& posting = signs[i * signs.size() / examples.size()];
    const Camera camera = camera_on(stage.graph, posting);
    examples[i] = {{"node", stage.graph.name(posting.node)},
                   {"category", posting.category},
                   {"before", data_url(stage.backdrop.view(posting.node, camera))},
                   {"after", data_url(after.view(posting.node, camera))}};
  });
  return examples;
}

}  // namespace

Camera camera_on(const Graph& graph, const Posting& posting) {
  const Heading bearing =
      heading_of(graph.plane().project(posting.position) - graph.position(posting.node));
  const double towards_road = turn_between(bearing, posting.facing.opposite());
  return {.heading = bearing.turned(std::clamp(towards_road, -12.0, 12.0)),
          .fov = 66,
          .size = {440, 330}};
}

Json account_of(const Injection& injection, const InjectOptions& options, const Stage& stage,
                const std::vector<Posting>& standing, const fs::path& place) {
  const auto& [road_finder, retoucher, judge] = options.specialists;
  const Cast& cast = injection.cast;
  Json account{{"road_mask", road_finder ? road_finder.name : "geometry"},
               {"synthesis", retoucher ? retoucher.name : "composite"},
               {"score_model", judge ? Json(judge.name) : Json()},
               {"least_likeness", kLeastLikeness},
               {"bad_panoramas", injection.problems.size()},
               {"mixture", nullptr},
               {"signs", Json::array()}};
  if (cast.mixture) {
    account["mixture"] = {{"two_modes", cast.mixture->two_modes},
                          {"low", to_json(cast.mixture->low)},
                          {"high", to_json(cast.mixture->high)}};
  }
  for (const Casting& sign : cast.signs)
    account["signs"].push_back(sign_entry(sign, cast, stage.graph));

  std::unique_ptr<Pictures> after;
  if (injection.panoramas > 0) {
    after = std::make_unique<Overlay>(stage.graph, stage.backdrop, place / kPanoramasFolder, 0);
  } else {
    after = std::make_unique<SignedPictures>(stage, standing);
  }
  account["examples"] = examples_of(stage, *after, standing, options.examples);
  return account;
}

}  // namespace rulenav
