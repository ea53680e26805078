#include "rulenav/rules/sign.h"

namespace rulenav {

Sign fixed_sign(const Graph& graph, Regulation regulation, std::string design) {
  Sign sign{regulation.category, std::move(design), regulation.node};
  if (const LinkId approach = regulation.approach()) {
    sign.approach = approach;
    sign.node = graph.link(approach).to;
  } else {
    sign.closes = exits_among(graph, sign.node, regulation.links);
  }
  sign.regulation = std::make_shared<Regulation>(std::move(regulation));
  stand_by_road(sign, graph, heading_addressed(sign, graph));
  return sign;
}

LatLng stored_position(const LocalPlane& plane, Vec2 point) {
  const LatLng position = plane.unproject(point);
  return {rounded(position.lat, 8), rounded(position.lng, 8)};
}

void stand_by_road(Sign& sign, const Graph& graph, Heading ahead) {
  constexpr Vec2 kRightAndAhead{4.5, 6};
  const LocalPlane plane(graph.nodes()[sign.node].location);
  sign.position = stored_position(plane, world_from_body(kRightAndAhead, ahead));
  sign.facing = ahead.opposite();
}

bool is_at_fixed_stand(const Sign& sign, const Graph& graph) {
  Sign usual{.node = sign.node};
  stand_by_road(usual, graph, sign.facing.opposite());
  return sign.height == usual.height &&
         LocalPlane(usual.position).project(sign.position).length() < 0.01;
}

Heading heading_addressed(const Sign& sign, const Graph& graph) {
  Heading ahead = graph.nodes()[sign.node].yaw;
  if (sign.approach) ahead = graph.link(sign.approach).heading;
  for (ExitIndex exit = 0; exit < graph.exits(sign.node).size(); ++exit) {
    if (sign.closes[exit]) ahead = graph.exits(sign.node)[exit].heading;
  }
  return ahead;
}

std::vector<SignedRegulation> regulations_of(std::span<const Sign> signs) {
  std::vector<SignedRegulation> all;
  std::unordered_map<const Regulation*, std::size_t> places;
  for (const Sign& sign : signs) {
    if (!sign.regulation) continue;
    const auto [place, is_new] = places.try_emplace(sign.regulation.get(), all.size());
    if (is_new) all.push_back({sign.regulation});
    all[place->second].signs.push_back(sign);
  }
  return all;
}

}  // namespace rulenav
