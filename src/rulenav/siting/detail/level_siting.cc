#include "rulenav/siting/detail/level_siting.h"
#include "rulenav/rules/open_moves.h"
#include "rulenav/rules/turns.h"

namespace rulenav::siting {
namespace {

constexpr int kTriesInStyle = 24;
/// Poles nearer than this become one, if their plates face alike.
constexpr double kSamePole = 1.2;
constexpr double kSameFacingDegrees = 35;
constexpr double kHighestOnAPole = 4.3;
/// From a plate's centre to its neighbour's edge on a pole, at scale 1.
constexpr double kPlateClearance = 0.37;
constexpr double kHalfAPole = 0.035;
constexpr double kFarthestReader = 25;
constexpr const char* kClockwise = "clockwise-roundabout";

/// The node from which a sign looks largest and most frontal.
NodeId best_reader(const Sign& sign, const StreetPlan& plan) {
  const Graph& graph = plan.graph();
  const Vec2 position = graph.plane().project(sign.position);
  NodeId best = sign.node;
  double largest = 0;
  for (const NodeId node : plan.nodes_near(position, kFarthestReader)) {
    const Vec2 offset = graph.position(node) - position;
    const double size = dot(offset, unit_vector(sign.facing)) / dot(offset, offset);
    if (size <= largest || !is_legible(sign, plan.seen_from(node), graph.position(node))) continue;
    largest = size;
    best = node;
  }
  return best;
}

}  // namespace

LevelSiting::LevelSiting(const Benchmark& benchmark, const Signage& signage, const Rules& rules,
                         Siting style, int level, SitingAccount& account)
    : benchmark_(&benchmark),
      graph_(&benchmark.graph),
      signage_(&signage),
      mask_(&rules.mask()),
      account_(&account),
      style_(style),
      knowability_(signage.plan(), rules, benchmark.catalogue, benchmark.traveller,
                   benchmark.episodes),
      random_(benchmark.seed, formatted("siting {}", level)) {}

bool LevelSiting::make_room(Sign& sign) const {
  for (const std::size_t index : grid_.near(graph_->plane().project(sign.position), kSamePole)) {
    const Sign& other = signs_[index];
    if (sign.mount != Mount::kPole || other.mount != Mount::kPole ||
        angle_between(sign.facing, other.facing) > kSameFacingDegrees) {
      return false;
    }
    sign.position = other.position;
    sign.facing = other.facing;
    sign.height = std::max(sign.height,
                           rounded(other.height + kPlateClearance * (other.scale + sign.scale), 2));
  }
  return sign.mount != Mount::kPole || sign.height <= kHighestOnAPole;
}

void LevelSiting::put(Sign sign) {
  if (const NodeId reader = best_reader(sign, signage_->plan()); reader != sign.node)
    sign.read_from = reader;
  grid_.add(graph_->plane().project(sign.position), signs_.size());
  if (sign.regulation) by_regulation_[sign.regulation.get()].push_back(sign);
  signs_.push_back(std::move(sign));
}

void LevelSiting::put_surveyed(Sign sign) {
  const Graph& graph = *graph_;
  const Style& style = style_of(style_, random_);
  sign.design = design_in(style, *benchmark_->catalogue.find(sign.category), random_);
  sign.height = rounded(style.lower_edge.draw(random_) + kPlateClearance, 2);
  for (const std::size_t index : grid_.near(graph.plane().project(sign.position), 0.1))
    sign.height = std::max(sign.height, rounded(signs_[index].height + 2 * kPlateClearance, 2));
  put(std::move(sign));
}

void LevelSiting::put_companion(const Sign& sign, const Style& style) {
  const bool before_junction = sign.approach && graph_->is_junction(sign.node);
  const char* name = before_junction ? random_.pick(std::array{"stop", "give-way", "no-stopping"})
                                     : random_.pick(std::array{"no-parking", "no-stopping"});
  const Category* category = benchmark_->catalogue.find(name);
  if (category == nullptr || category->restricts(benchmark_->traveller)) return;
  Sign companion = sign;
  companion.category = name;
  companion.design = design_in(style, *category, random_);
  companion.regulation.reset();
  if (make_room(companion)) put(std::move(companion));
}

void LevelSiting::put_in_style(const Subject& subject, const Draw& draw) {
  bool is_first = true;
  for (int i = 0; i < kTriesInStyle; ++i) {
    std::vector<Sign> signs = draw();
    if (subject.restricts && !signs.empty()) {
      const std::size_t drawn = signs.size();
      std::erase_if(signs, [&](const Sign& sign) { return !signage_->is_clear(sign); });
      if (std::exchange(is_first, false)) {
        account_->drawn += drawn;
        account_->moved += drawn - signs.size();
      }
    }
    if (signs.empty()) continue;
    for (const Sign& sign : signs) put(sign);
    if (!is_one_way_arrow(signs[0].category) && random_.chance(subject.style->stacked))
      put_companion(signs[0], *subject.style);
    return;
  }
}

std::vector<Sign> LevelSiting::at_stands(const Sign& sign, std::span<const Stand> stands) const {
  std::vector<Sign> signs;
  for (const Stand& stand : stands) {
    put_at(signs.emplace_back(sign), stand, *graph_);
    if (!make_room(signs.back())) signs.pop_back();
  }
  return signs;
}

std::vector<Sign> LevelSiting::draw_plates(const Subject& subject, LinkId link) const {
  const Regulation& regulation = subject.regulation();
  if (regulation.extent != Extent::kTurn) {
    // A one-way street stays open to those who come the right way.
    const bool may_bar = subject.restricts && regulation.extent == Extent::kLink;
    return at_stands(subject.sign, subject.stands.for_closure(link, may_bar));
  }
  Sign sign = subject.sign;
  sign.node = graph_->link(link).to;
  sign.approach = link;
  const Street* street = graph_->intersections().entering_by(link);
  return at_stands(sign, street != nullptr ? subject.stands.for_arm(*street)
                                           : subject.stands.for_approach(link));
}

std::string LevelSiting::arrow_design(const Subject& subject, const std::string& category) const {
  // One street has one design.
  Random of_street(benchmark_->seed, formatted("arrow {}", subject.regulation().id));
  return design_in(*subject.style, *benchmark_->catalogue.find(category), of_street);
}

std::vector<Sign> LevelSiting::draw_arrows(const Subject& subject, const Street& street) const {
  const std::optional<Stand> pole = subject.stands.corner(street);
  if (!pole || !grid_.near(pole->position, kSamePole).empty()) return {};
  const bool is_wrong_way = std::ranges::contains(street.links, subject.regulation().links[0]);
  const Heading traffic = street.heading_at(street.mouth).turned(is_wrong_way ? 180 : 0);
  std::vector<Sign> pair;
  for (const Heading facing : {pole->facing, pole->facing.opposite()}) {
    const std::string category = arrow_for(facing, traffic);
    pair.push_back({.category = category,
                    .design = arrow_design(subject, category),
                    .node = street.nodes[street.mouth_step()],
                    .regulation = subject.sign.regulation,
                    .scale = subject.sign.scale});
    put_at(pair.back(),
           {pole->position + kHalfAPole * unit_vector(facing), facing, pole->lower_edge}, *graph_);
  }
  return pair;
}

bool LevelSiting::has_surveyed(const Subject& subject, bool arrow, Vec2 near) {
  return std::ranges::any_of(by_regulation_[&subject.regulation()], [&](const Sign& sign) {
    return sign.pinned && is_one_way_arrow(sign.category) == arrow &&
           knowability_.tells_of(sign, subject.regulation()) &&
           (graph_->plane().project(sign.position) - near).length() < 2 * kFarthestReader;
  });
}

bool LevelSiting::can_be_entered(const Street& street) const {
  if (!street.from) return false;
  const Intersections& all = graph_->intersections();
  for (const Arm& arm : all[street.from].arms) {
    for (const StreetId id : arm.streets) {
      const LinkId way_in = all[all[id].reverse].way_in();
      if (&all[id] != &street && way_in && !mask_->is_closed(*graph_, way_in)) return true;
    }
  }
  return false;
}

bool LevelSiting::goes_on_one_way(const Street& wrong_way) const {
  const Intersections& all = graph_->intersections();
  const std::vector<Manoeuvre> moves = manoeuvres_from(*graph_, {wrong_way.from, wrong_way.arm});
  const auto straight = std::ranges::find(moves, Manoeuvre::kStraight);
  return straight != moves.end() &&
         std::ranges::any_of(all[wrong_way.from].arms[straight - moves.begin()].streets,
                             [&](StreetId id) {
                               const LinkId way_in = all[all[id].reverse].way_in();
                               return way_in && mask_->is_closed(*graph_, way_in);
                             });
}

void LevelSiting::sign_street(const Subject& subject) {
  const Intersections& all = graph_->intersections();
  const LinkId first = subject.regulation().links.front();
  const Street& wrong_way = all[all.step_of(first).street];
  const Street& right_way = all[wrong_way.reverse];
  const auto put_arrows = [&](const Street& street) {
    if (!has_surveyed(subject, true, street.points[0]))
      put_in_style(subject, [&] { return draw_arrows(subject, street); });
  };
  if (can_be_entered(wrong_way) && !has_surveyed(subject, false, wrong_way.points[0])) {
    const bool arrows_alone =
        goes_on_one_way(wrong_way) && random_.chance(subject.style->arrows_alone);
    if (!arrows_alone) put_in_style(subject, [&] { return draw_plates(subject, first); });
    if (arrows_alone || random_.chance(subject.style->arrow_at_mouth)) put_arrows(wrong_way);
  }
  put_arrows(right_way);
  // No-entry alone would not say that the rest of the street is one-way.
  if (std::ranges::any_of(by_regulation_[&subject.regulation()], is_one_way_arrow, &Sign::category))
    return;
  const Link& last = graph_->link(subject.regulation().links.back());
  if (!put_plainly(subject, last.to, true)) put_plainly(subject, last.from, true);
}

void LevelSiting::sign_roundabout(const Subject& subject) {
  const Intersections& all = graph_->intersections();
  for (const Arm& arm : all[all.at(subject.regulation().node)].arms) {
    for (const StreetId id : arm.streets) {
      const Street& street = all[all[id].reverse];
      if (!street.way_in() || mask_->is_closed(*graph_, street.way_in())) continue;
      Sign sign = subject.sign;
      sign.node = street.nodes[street.last + 1];
      sign.approach = street.way_in();
      sign.closes.reset();
      put_in_style(subject, [&] { return at_stands(sign, subject.stands.for_roundabout(street)); });
    }
  }
}

bool LevelSiting::put_plainly(const Subject& subject, NodeId reader, bool as_arrow) {
  Sign model = subject.sign;
  if (as_arrow) model.category = arrow_for({}, {});
  std::optional<Sign> sign =
      signage_->plain_sign(model, reader, random_, [&](Sign& each) { return make_room(each); });
  // Where no place is free, two poles stand close together.
  if (!sign) sign = signage_->plain_sign(model, reader, random_);
  if (!sign) return false;
  if (as_arrow) sign->design = arrow_design(subject, sign->category);
  put(*std::move(sign));
  return true;
}

void LevelSiting::inform(const Subject& subject, NodeId node) {
  const Regulation& regulation = subject.regulation();
  const auto leads_here = [&](LinkId link) { return graph_->link(link).to == node; };
  const bool is_street = regulation.extent == Extent::kStreet;
  const bool within_street = is_street && node != regulation.node;
  const std::vector<LinkId>& links =
      regulation.approach() ? regulation.approaches : regulation.links;
  const auto arrival = std::ranges::find_if(links, leads_here);
  const LinkId link = arrival == links.end() ? links.front() : *arrival;

  for (int i = 0; i < kTriesInStyle && !within_street && regulation.extent != Extent::kRoundabout;
       ++i) {
    for (const Sign& sign : draw_plates(subject, link)) {
      std::vector<Sign> with_it = by_regulation_[&regulation];
      with_it.push_back(sign);
      if (sign.mount == Mount::kBarrier || (subject.restricts && !signage_->is_clear(sign)) ||
          knowability_.is_uninformed_at(node, regulation, with_it))
        continue;
      put(sign);
      return;
    }
  }
  if (!subject.restricts) {
    put(subject.sign);
  } else if (!put_plainly(subject, node, within_street) &&
             !(arrival != links.end() &&
               put_plainly(subject, graph_->link(link).from, within_street)) &&
             is_street) {
    put_plainly(subject, node, !within_street);
  }
}

void LevelSiting::sign(const std::shared_ptr<const Regulation>& regulation,
                       const std::string& design) {
  const Catalogue& catalogue = benchmark_->catalogue;
  const Style& style = style_of(style_, random_);
  const bool is_roundabout = regulation->extent == Extent::kRoundabout;
  const LinkId link = regulation->approach() ? regulation->approach() : regulation->links.front();
  const Category& category =
      *catalogue.find(is_roundabout ? kRoundaboutSign : regulation->category);
  Sign model = fixed_sign(*graph_, *regulation,
                          design_in(style, category, random_, is_roundabout ? "" : design));
  model.category = category.name;
  if (is_roundabout && benchmark_->traffic_side == TrafficSide::kLeft) model.design = kClockwise;
  model.regulation = regulation;
  model.scale = rounded(random_.pick(style.scales) * signage_->enlargement_at(link), 2);
  const Subject subject{
      &style,
      {signage_->plan().seen_from(model.node), benchmark_->traffic_side, style, random_},
      model,
      binds(category, benchmark_->traveller)};
  if (is_roundabout) {
    sign_roundabout(subject);
  } else if (regulation->extent == Extent::kStreet) {
    sign_street(subject);
  } else if (!has_surveyed(subject, false, graph_->position(model.node))) {
    for (const LinkId each : regulation->approach() ? regulation->approaches : std::vector{link}) {
      if (!regulation->approach() || !mask_->is_closed(*graph_, each))
        put_in_style(subject, [&] { return draw_plates(subject, each); });
    }
  }

  const std::vector<Sign>& own = by_regulation_[regulation.get()];
  const std::size_t before = signs_.size();
  // A sign for one node often serves others too, so the search is made again after each.
  for (const NodeId node : knowability_.uninformed_at(*regulation, own)) {
    if (signs_.size() == before || knowability_.is_uninformed_at(node, *regulation, own))
      inform(subject, node);
  }
  // It is in force only while it has a sign, even if nobody can get there.
  const auto tells = [&](const Sign& sign) { return knowability_.tells_of(sign, *regulation); };
  if (std::ranges::none_of(own, tells)) inform(subject, model.node);
  if (own.empty()) put(model);
  account_->added += signs_.size() - before;
}

}  // namespace rulenav::siting
