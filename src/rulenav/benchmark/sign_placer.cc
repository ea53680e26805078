#include "rulenav/benchmark/sign_placer.h"

#include "rulenav/rules/turns.h"
#include "rulenav/sim/dialect.h"

namespace rulenav {
namespace {

bool must_block(SignPlacer::Kind kind) {
  return kind == SignPlacer::Kind::kBlocksLegalRoute || kind == SignPlacer::Kind::kBlocksTurn;
}

bool blocks(const Regulation& regulation, const Passage& passage) {
  if (!regulation.within.empty()) {
    return std::ranges::contains(regulation.approaches, passage.entry) &&
           std::ranges::contains(regulation.links, passage.exit);
  }
  return std::ranges::contains(regulation.links, passage.out) &&
         (!regulation.approach() || regulation.approach() == passage.in);
}

}  // namespace

Passages passages_of(const Graph& graph, std::span<const Episode> episodes, bool by_arms) {
  Passages passages;
  for (std::size_t episode = 0; episode < episodes.size(); ++episode) {
    const std::vector<NodeId>& route = episodes[episode].route;
    LinkId in;
    for (std::size_t i = 0; i < route.size(); ++i) {
      const LinkId out = i + 1 < route.size() ? graph.find_link(route[i], route[i + 1]) : LinkId();
      const auto [entry, exit] = by_arms ? way_through(graph, route, i) : std::pair(in, out);
      passages[route[i]].push_back(
          {episode, in, out, entry, exit, turns_at(graph, route, i, by_arms)});
      in = out;
    }
  }
  return passages;
}

SignPlacer::SignPlacer(const Graph& graph, std::span<const Episode> episodes,
                       const Passages& passages, const Catalogue& catalogue,
                       const LevelOptions& options, Signable& signable)
    : graph_(&graph),
      episodes_(episodes),
      passages_(&passages),
      catalogue_(&catalogue),
      traveller_(options.traveller),
      signage_(options.signage),
      signable_(&signable),
      mask_(graph),
      illegal_(episodes.size()) {
  mask_.limit_u_turns(graph, options.u_turns);
}

bool SignPlacer::place(NodeId node, Kind kind, Random& random) {
  if (kind != Kind::kHarmless && kept_open_.contains(node)) return false;
  std::vector<Passage> passages = passages_->at(node);
  random.shuffle(passages);
  std::set<std::pair<LinkId, LinkId>> tried_passages;
  std::set<std::pair<LinkId, std::vector<LinkId>>> tried_effects;
  for (const Passage& passage : passages) {
    if (must_block(kind) && illegal_[passage.episode]) continue;
    if (kind == Kind::kBlocksTurn && !passage.turns) continue;
    if (!tried_passages.emplace(passage.entry, passage.exit).second) continue;
    std::vector<Sign> signs = candidates(node, passage, kind);
    random.shuffle(signs);
    for (Sign& sign : signs) {
      if (kind != Kind::kHarmless) {
        const Regulation whole =
            sign.regulation->spelled_out(*graph_, *catalogue_->find(sign.category));
        if (!tried_effects.emplace(whole.approach(), whole.links).second ||
            governed_.contains(whole.approach()) || !is_signable(whole) || !try_to_enforce(whole))
          continue;
      }
      signs_.push_back(std::move(sign));
      return true;
    }
  }
  return false;
}

std::optional<Regulation> SignPlacer::regulation_for(const Category& category, NodeId node,
                                                     const Passage& passage,
                                                     LinkId approach) const {
  if (signage_ != nullptr && category.restricts(traveller_) && !category.closes_link) {
    // By the code, an arrow makes a whole street one-way.
    if (is_one_way_arrow(category.name)) return std::nullopt;
    if (graph_->intersections().at(node)) {
      const std::optional<Approach> arm = approach_by(*graph_, passage.entry);
      if (!arm || !is_beyond_doubt(*graph_, *arm, category)) return std::nullopt;
      std::optional<Regulation> ban = turn_ban(*graph_, *arm, category);
      if (ban) ban->node = node;
      return ban;
    }
  }
  if (!category.fits(manoeuvres_after(*graph_, approach))) return std::nullopt;
  if (!category.closes_link) return Regulation::turn(*graph_, approach, category.name);
  if (!passage.out) return std::nullopt;
  return Regulation::closure(*graph_, passage.out, category.name);
}

/// One candidate for each design, so that meanings with many designs come up more often.
std::vector<Sign> SignPlacer::candidates(NodeId node, const Passage& passage, Kind kind) const {
  const std::vector<LinkId> ways_in = graph_->links_into(node);
  if (ways_in.empty()) return {};
  // At a route's start the sign faces whoever would come from behind.
  LinkId approach = passage.in;
  if (!approach) {
    approach = passage.out ? nearest_way_in(*graph_, node, graph_->link(passage.out).heading)
                           : ways_in.front();
  }
  std::vector<Sign> signs;
  for (const Category& category : catalogue_->categories()) {
    if (category.restricts(traveller_) == (kind == Kind::kHarmless)) continue;
    if (kind == Kind::kBlocksTurn && category.closes_link) continue;
    // It would tell of a roundabout that is not there.
    if (signage_ != nullptr && category.name == kRoundaboutSign) continue;
    std::optional<Regulation> regulation = regulation_for(category, node, passage, approach);
    if (!regulation ||
        (must_block(kind) && !blocks(regulation->spelled_out(*graph_, category), passage)))
      continue;
    Sign sign = fixed_sign(*graph_, *std::move(regulation), "");
    for (const Design& design : category.designs) {
      sign.design = design.id;
      if (design.in_levels) signs.push_back(sign);
    }
  }
  return signs;
}

bool SignPlacer::is_signable(const Regulation& regulation) {
  if (signage_ == nullptr) return true;
  // Every closure stands alike.
  const std::string category = regulation.approach() ? regulation.category : "";
  const auto [entry, is_new] =
      signable_->try_emplace({category, regulation.approach(), regulation.links});
  if (is_new) entry->second = signage_->can_be_signed(regulation);
  return entry->second;
}

bool SignPlacer::leaves_a_way_out(NodeId node) const {
  return std::ranges::all_of(graph_->links_into(node), [&](LinkId in) {
    return mask_.forbidden(node, in).count() < graph_->exits(node).size();
  });
}

bool SignPlacer::try_to_enforce(const Regulation& regulation) {
  std::set nodes{regulation.node};
  for (const LinkId link : regulation.links) nodes.insert(graph_->link(link).from);
  double moves = blocked_moves_;
  double turns = blocked_turns_;
  std::set<std::size_t> affected;
  for (const NodeId node : nodes) {
    affected.insert_range(dependants_[node]);
    if (!passages_->contains(node)) continue;
    for (const Passage& passage : passages_->at(node)) {
      affected.insert(passage.episode);
      if (!blocks(regulation, passage) || !std::ranges::contains(regulation.links, passage.out))
        continue;
      ++moves;
      if (passage.turns) ++turns;
    }
  }
  if (turns < least_turns_ * moves) return false;

  enforce(mask_, *graph_, regulation);
  std::vector<std::pair<std::size_t, Solvability>> checked;
  const auto stays_solvable = [&](std::size_t episode) {
    checked.emplace_back(episode, check_solvability(*graph_, mask_, episodes_[episode]));
    return checked.back().second.solvable;
  };
  if (!leaves_a_way_out(regulation.node) || !std::ranges::all_of(affected, stays_solvable)) {
    if (!regulation.approach()) mask_.lift(regulation.node, {});
    for (const LinkId approach : regulation.approaches) mask_.lift_across(*graph_, approach);
    return false;
  }

  governed_.insert_range(regulation.approaches);
  blocked_moves_ = moves;
  blocked_turns_ = turns;
  for (const auto& [episode, solvability] : checked) {
    for (const NodeId needed : solvability.relies_on) dependants_[needed].insert(episode);
    if (!solvability.blocked.empty() && !illegal_[episode]) {
      illegal_[episode] = true;
      ++illegal_routes_;
    }
  }
  return true;
}

}  // namespace rulenav
