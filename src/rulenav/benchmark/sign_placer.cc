#include "rulenav/benchmark/sign_placer.h"

#include "rulenav/sim/dialect.h"

namespace rulenav {
namespace {

bool must_block(SignPlacer::Kind kind) {
  return kind == SignPlacer::Kind::kBlocksLegalRoute || kind == SignPlacer::Kind::kBlocksTurn;
}

}  // namespace

Passages passages_of(const Graph& graph, std::span<const Episode> episodes) {
  Passages passages;
  for (std::size_t episode = 0; episode < episodes.size(); ++episode) {
    const std::vector<NodeId>& route = episodes[episode].route;
    LinkId in;
    for (std::size_t i = 0; i < route.size(); ++i) {
      const LinkId out = i + 1 < route.size() ? graph.find_link(route[i], route[i + 1]) : LinkId();
      passages[route[i]].push_back({episode, in, out});
      in = out;
    }
  }
  return passages;
}

SignPlacer::SignPlacer(const Graph& graph, std::span<const Episode> episodes,
                       const Passages& passages, const Catalogue& catalogue, Traveller traveller,
                       UTurns u_turns)
    : graph_(&graph),
      episodes_(episodes),
      passages_(&passages),
      catalogue_(&catalogue),
      traveller_(traveller),
      mask_(graph),
      illegal_(episodes.size()) {
  mask_.limit_u_turns(graph, u_turns);
}

bool SignPlacer::place(NodeId node, Kind kind, Random& random) {
  std::vector<Passage> passages = passages_->at(node);
  random.shuffle(passages);
  std::set<std::pair<LinkId, LinkId>> tried_passages;
  std::vector<std::pair<LinkId, ExitSet>> tried_effects;
  for (const Passage& passage : passages) {
    if (must_block(kind) && illegal_[passage.episode]) continue;
    if (kind == Kind::kBlocksTurn && !is_junction_turn(*graph_, passage.in, passage.out)) continue;
    if (!tried_passages.emplace(passage.in, passage.out).second) continue;
    std::vector<Rule> rules = candidates(node, passage, kind);
    random.shuffle(rules);
    for (Rule& rule : rules) {
      const std::pair effect(rule.posting.approach, rule.forbidden);
      if (std::ranges::contains(tried_effects, effect)) continue;
      tried_effects.push_back(effect);
      if (rule.restricts && !try_to_enforce(rule)) continue;
      postings_.push_back(std::move(rule.posting));
      return true;
    }
  }
  return false;
}

/// One candidate for each design, so that meanings with many designs come up more often.
std::vector<Rule> SignPlacer::candidates(NodeId node, const Passage& passage, Kind kind) const {
  const std::vector<LinkId> ways_in = graph_->links_into(node);
  if (ways_in.empty()) return {};
  // At a route's start the sign faces whoever would come from behind.
  LinkId approach = passage.in;
  if (!approach) {
    approach = passage.out ? nearest_way_in(*graph_, node, graph_->link(passage.out).heading)
                           : ways_in.front();
  }
  const std::vector<Manoeuvre> exits = manoeuvres_after(*graph_, approach);

  std::vector<Rule> rules;
  for (const Category& category : catalogue_->categories()) {
    if (category.restricts(traveller_) == (kind == Kind::kHarmless)) continue;
    if (!category.fits(exits) || (category.closes_link && !passage.out)) continue;
    if (kind == Kind::kBlocksTurn && category.closes_link) continue;
    Posting posting{.category = category.name, .node = node};
    if (category.closes_link) {
      posting.closes.set(graph_->exit_index(passage.out));
    } else {
      posting.approach = approach;
    }
    stand_by_road(posting, *graph_,
                  graph_->link(category.closes_link ? passage.out : approach).heading);
    Rule rule = compile(*graph_, std::move(posting), category, traveller_);
    const bool blocks = passage.out && rule.forbidden[graph_->exit_index(passage.out)] &&
                        (category.closes_link || passage.in);
    if (must_block(kind) && !blocks) continue;
    for (const Design& design : category.designs) {
      rule.posting.design = design.id;
      if (design.in_levels) rules.push_back(rule);
    }
  }
  return rules;
}

bool SignPlacer::leaves_a_way_out(NodeId node) const {
  return std::ranges::all_of(graph_->links_into(node), [&](LinkId in) {
    return mask_.forbidden(node, in).count() < graph_->exits(node).size();
  });
}

bool SignPlacer::try_to_enforce(const Rule& rule) {
  const NodeId node = rule.posting.node;
  double moves = blocked_moves_;
  double turns = blocked_turns_;
  for (const auto& [episode, in, out] : passages_->at(node)) {
    const LinkId approach = rule.posting.approach;
    if (!out || !rule.forbidden[graph_->exit_index(out)] || (approach && approach != in)) continue;
    ++moves;
    if (is_junction_turn(*graph_, in, out)) ++turns;
  }
  if (turns < least_turns_ * moves) return false;

  std::set<std::size_t> affected = dependants_[node];
  for (const Passage& passage : passages_->at(node)) affected.insert(passage.episode);

  mask_.forbid(node, rule.posting.approach, rule.forbidden);
  std::vector<std::pair<std::size_t, Solvability>> checked;
  const auto stays_solvable = [&](std::size_t episode) {
    checked.emplace_back(episode, check_solvability(*graph_, mask_, episodes_[episode]));
    return checked.back().second.solvable;
  };
  if (!leaves_a_way_out(node) || !std::ranges::all_of(affected, stays_solvable)) {
    mask_.lift(node, rule.posting.approach);
    return false;
  }

  blocked_moves_ = moves;
  blocked_turns_ = turns;
  for (const auto& [episode, solvability] : checked) {
    for (const NodeId needed : solvability.relies_on) dependants_[needed].insert(episode);
    if (solvability.blocked_moves > 0 && !illegal_[episode]) {
      illegal_[episode] = true;
      ++illegal_routes_;
    }
  }
  return true;
}

}  // namespace rulenav
