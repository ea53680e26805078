#include "rulenav/eval/policy_view.h"

namespace rulenav {
namespace {

void add_nearest_signs(std::vector<BelievedSign> signs, Heading turned, const Catalogue& catalogue,
                       PolicyView& view) {
  std::erase_if(signs, [](const BelievedSign& sign) {
    return sign.offset.length() > PolicyView::kSignRange;
  });
  std::ranges::stable_sort(signs, {},
                           [](const BelievedSign& sign) { return sign.offset.length(); });
  std::size_t next = 0;
  for (const BelievedSign& sign : signs | std::views::take(PolicyView::kSigns)) {
    const Vec2 place = (1 / PolicyView::kSignRange) * body_from_world(sign.offset, turned);
    for (const double field :
         {sign.chance, place.x, place.y, turn_between(turned, Heading(sign.facing)) / 180})
      view.signs[next++] = static_cast<float>(field);
    const ManoeuvreSet allowed = catalogue.find(sign.category)->allows;
    for (std::size_t move = 0; move < names_of(Manoeuvre{}).size(); ++move)
      view.signs[next++] = allowed.contains(static_cast<Manoeuvre>(move)) ? 0 : 1;
  }
}

}  // namespace

PolicyView policy_view_of(Rollout& rollout, const Catalogue* catalogue) {
  const Shield* shield = catalogue != nullptr ? rollout.look() : nullptr;
  const Walk& walk = rollout.walk();
  const Heading ahead = walk.state().heading;
  thread_local std::vector<std::pair<double, ExitIndex>> exits;
  exits.clear();
  for (const Link& link : walk.graph().exits(walk.state().node))
    exits.emplace_back(turn_between(ahead, link.heading), exits.size());
  if (exits.size() > PolicyView::kExits) {
    std::ranges::stable_sort(exits, {}, [](const auto& exit) { return std::abs(exit.first); });
    exits.resize(PolicyView::kExits);
  }
  std::ranges::sort(exits);

  PolicyView view;
  for (std::size_t i = 0; i < exits.size(); ++i) {
    view.exits[i] = static_cast<float>(exits[i].first / 180);
    view.exit_mask[i] = 1;
    if (shield != nullptr) view.risks[i] = static_cast<float>(shield->risk(exits[i].second));
  }
  if (shield == nullptr) return view;
  if (const LinkId link = walk.link_proposed_by(Action::kForward))
    view.risk_ahead = static_cast<float>(shield->risk(walk.graph().exit_index(link)));
  add_nearest_signs(shield->sighting().believed_signs,
                    Heading(turn_between(rollout.sight_heading(), ahead)), *catalogue, view);
  return view;
}

}  // namespace rulenav
