#include "rulenav/siting/detail/level_siting.h"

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

/// The node from which a sign looks largest and most frontal.
NodeId best_reader(const Posting& sign, const StreetPlan& plan) {
  const Graph& graph = plan.graph();
  const Vec2 position = graph.plane().project(sign.position);
  NodeId best = sign.node;
  double largest = 0;
  for (const NodeId node : plan.nodes_near(position, kFarthestReader)) {
    const Vec2 offset = graph.position(node) - position;
    const double size = dot(offset, unit_vector(sign.facing)) / dot(offset, offset);
    if (size <= largest || !is_legible(sign, plan, graph.position(node))) continue;
    largest = size;
    best = node;
  }
  return best;
}

}  // namespace

LevelSiting::LevelSiting(const Benchmark& benchmark, const StreetPlan& plan, const Rules& rules,
                         Siting style, int level)
    : benchmark_(&benchmark),
      plan_(&plan),
      mask_(&rules.mask()),
      style_(style),
      stands_(plan, benchmark.traffic_side),
      knowability_(plan, rules, benchmark.catalogue, benchmark.traveller, benchmark.episodes),
      random_(benchmark.seed, formatted("siting {}", level)) {}

bool LevelSiting::make_room(Posting& sign) const {
  for (const std::size_t index :
       grid_.near(plan_->graph().plane().project(sign.position), kSamePole)) {
    const Posting& other = signs_[index];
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

std::optional<Posting> LevelSiting::fitted(Posting sign, const Stand& stand) const {
  put_at(sign, stand, plan_->graph());
  return make_room(sign) ? std::optional(sign) : std::nullopt;
}

void LevelSiting::put(Posting sign) {
  if (const NodeId reader = best_reader(sign, *plan_); reader != sign.node) sign.read_from = reader;
  grid_.add(plan_->graph().plane().project(sign.position), signs_.size());
  if (sign.regulation) by_regulation_[sign.regulation.get()].push_back(sign);
  signs_.push_back(std::move(sign));
}

void LevelSiting::put_surveyed(Posting sign) {
  const Graph& graph = plan_->graph();
  const Style& style = style_of(style_, random_);
  sign.design = design_in(style, *benchmark_->catalogue.find(sign.category), random_);
  sign.height = rounded(style.lower_edge.draw(random_) + kPlateClearance, 2);
  for (const std::size_t index : grid_.near(graph.plane().project(sign.position), 0.1))
    sign.height = std::max(sign.height, rounded(signs_[index].height + 2 * kPlateClearance, 2));
  put(std::move(sign));
}

void LevelSiting::put_companion(const Posting& sign, const Style& style) {
  const bool before_junction = sign.approach && plan_->graph().is_junction(sign.node);
  const char* name = before_junction ? random_.pick(std::array{"stop", "give-way", "no-stopping"})
                                     : random_.pick(std::array{"no-parking", "no-stopping"});
  const Category* category = benchmark_->catalogue.find(name);
  if (category == nullptr || category->restricts(benchmark_->traveller)) return;
  Posting companion = sign;
  companion.category = name;
  companion.design = design_in(style, *category, random_);
  companion.regulation.reset();
  if (make_room(companion)) put(std::move(companion));
}

void LevelSiting::put_in_style(const Subject& subject) {
  for (int i = 0; i < kTriesInStyle; ++i) {
    const std::size_t before = signs_.size();
    for (const Stand& stand : stands_.draw(subject.regulation->scope, *subject.style, random_)) {
      // A one-way street stays open to those who come the right way.
      if (stand.mount == Mount::kBarrier && subject.regulation->extent() == Extent::kStreet)
        continue;
      if (auto sign = fitted(subject.sign, stand)) put(*std::move(sign));
    }
    if (signs_.size() == before) continue;
    if (random_.chance(subject.style->stacked))
      put_companion(Posting(signs_[before]), *subject.style);
    return;
  }
}

Posting LevelSiting::arrow(const Subject& subject, NodeId node, const Stand& stand,
                           Heading traffic) const {
  const bool rightwards = turn_between(stand.facing.opposite(), traffic) > 0;
  const Category* category =
      benchmark_->catalogue.find(rightwards ? "one-way-right" : "one-way-left");
  if (category == nullptr)
    throw Error("the catalogue has no one-way arrows", "Restore them, or give --siting fixed");
  // One street has one design.
  Random of_street(benchmark_->seed, formatted("arrow {}", subject.regulation->id));
  Posting sign{.category = category->name,
               .design = design_in(*subject.style, *category, of_street),
               .node = node,
               .sited = true,
               .regulation = subject.regulation,
               .scale = subject.sign.scale};
  put_at(sign, stand, plan_->graph());
  return sign;
}

bool LevelSiting::put_arrows(const Subject& subject, NodeId node, NodeId via, bool traffic_leaves,
                             bool legible) {
  const Graph& graph = plan_->graph();
  const Heading outwards = heading_of(graph.position(via) - graph.position(node));
  const Heading traffic = traffic_leaves ? outwards : outwards.opposite();
  for (int i = 0; i < kTriesInStyle; ++i) {
    const std::optional<Stand> pole = stands_.corner(node, via, *subject.style, random_);
    if (!pole || !grid_.near(pole->position, kSamePole).empty()) continue;
    // Round a sharp bend, the arrow would not point along the street.
    if (std::abs(angle_between(pole->facing, traffic) - 90) > 45) continue;
    std::vector<Posting> pair;
    for (const Heading facing : {pole->facing, pole->facing.opposite()}) {
      const Stand stand{pole->position + kHalfAPole * unit_vector(facing), facing,
                        pole->lower_edge};
      pair.push_back(arrow(subject, node, stand, traffic));
    }
    if (legible && !is_legible(pair.front(), *plan_, graph.position(node))) continue;
    for (Posting& sign : pair) put(std::move(sign));
    return true;
  }
  return false;
}

bool LevelSiting::has_sign_at(const Subject& subject, NodeId node) {
  const Graph& graph = plan_->graph();
  return std::ranges::any_of(by_regulation_[subject.regulation.get()], [&](const Posting& sign) {
    return sign.pinned && knowability_.tells_of(sign, *subject.regulation) &&
           (graph.position(sign.node) - graph.position(node)).length() < kFarthestReader;
  });
}

bool LevelSiting::can_be_entered(NodeId node, NodeId but_from) const {
  const Graph& graph = plan_->graph();
  return std::ranges::any_of(graph.links_into(node), [&](LinkId link) {
    const NodeId from = graph.link(link).from;
    return from != but_from && !mask_->forbidden(from)[graph.exit_index(link)];
  });
}

void LevelSiting::sign_street(const Subject& subject) {
  const Graph& graph = plan_->graph();
  const std::vector<LinkId>& street = subject.regulation->street;
  const auto& [mouth, inside, heading] = graph.link(street.front());
  const bool is_ring = graph.link(street.back()).to == mouth;
  if (!is_ring && can_be_entered(mouth, inside) && !has_sign_at(subject, mouth)) {
    put_in_style(subject);
    if (random_.chance(subject.style->arrow_at_mouth))
      put_arrows(subject, mouth, inside, false, false);
  }
  for (std::size_t i = 0; i < street.size(); ++i) {
    const auto& [downstream, node, wrong_way] = graph.link(street[i]);
    const bool is_last = i + 1 == street.size();
    if (!(is_last || graph.is_junction(node)) || !can_be_entered(node, downstream) ||
        has_sign_at(subject, node))
      continue;
    put_arrows(subject, node, downstream, true, false);
    if (!random_.chance(subject.style->second_arrow)) continue;
    put_arrows(subject, node, is_last ? downstream : graph.link(street[i + 1]).to, is_last, false);
  }
}

void LevelSiting::inform(const Subject& subject, NodeId node) {
  const Graph& graph = plan_->graph();
  const Regulation& regulation = *subject.regulation;
  const auto arrival =
      std::ranges::find(regulation.street, node, [&](LinkId link) { return graph.link(link).to; });
  if (arrival != regulation.street.end()) {
    if (put_arrows(subject, node, graph.link(*arrival).from, true, true)) return;
    const Heading traffic = graph.link(*arrival).heading.opposite();
    const Stand stand = stands_.facing_node(node, traffic.turned(90), *subject.style, random_);
    put(arrow(subject, node, stand, traffic));
    return;
  }
  for (int i = 0; i < kTriesInStyle; ++i) {
    for (const Stand& stand : stands_.draw(regulation.scope, *subject.style, random_)) {
      std::optional<Posting> sign =
          stand.mount == Mount::kBarrier ? std::nullopt : fitted(subject.sign, stand);
      if (!sign) continue;
      std::vector<Posting> with_it = by_regulation_[&regulation];
      with_it.push_back(*sign);
      if (knowability_.is_uninformed_at(node, regulation, with_it)) continue;
      put(*std::move(sign));
      return;
    }
  }
  Posting sign = subject.sign;
  put_at(sign, stands_.facing_node(node, heading_addressed(sign, graph), *subject.style, random_),
         graph);
  put(std::move(sign));
}

void LevelSiting::sign(const std::shared_ptr<const Regulation>& regulation) {
  const Posting& scope = regulation->scope;
  const Style& style = style_of(style_, random_);
  const Subject subject{regulation,
                        &style,
                        {.category = scope.category,
                         .design = design_in(style, *benchmark_->catalogue.find(scope.category),
                                             random_, scope.design),
                         .node = scope.node,
                         .approach = scope.approach,
                         .closes = scope.closes,
                         .sited = true,
                         .regulation = regulation,
                         .scale = random_.pick(style.scales)}};
  if (regulation->extent() == Extent::kStreet) {
    sign_street(subject);
  } else if (!has_sign_at(subject, scope.node)) {
    put_in_style(subject);
  }

  const std::vector<Posting>& own = by_regulation_[regulation.get()];
  const std::size_t before = signs_.size();
  // A sign for one node often serves others too, so the search is made again after each.
  for (const NodeId node : knowability_.uninformed_at(*regulation, own)) {
    if (signs_.size() == before || knowability_.is_uninformed_at(node, *regulation, own))
      inform(subject, node);
  }
  // It is in force only while it has a sign, even if nobody can get there.
  if (own.empty())
    inform(subject, regulation->street.empty() ? scope.node
                                               : plan_->graph().link(regulation->street.back()).to);
  added_ += signs_.size() - before;
}

}  // namespace rulenav::siting
