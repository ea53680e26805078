#include "rulenav/sim/episode_generator.h"

#include <unordered_set>

#include "rulenav/core/parallel.h"
#include "rulenav/rules/turns.h"
#include "rulenav/sim/detail/phrases.h"

namespace rulenav {
namespace {

/// Empty for straight on. Else "a left"; or "the sharper left" or "the gentler left" where the
/// intersection has several arms on that side.
std::string turn_words(const Graph& graph, Approach approach, std::size_t onto) {
  const std::vector<Manoeuvre> manoeuvres = manoeuvres_from(graph, approach);
  const Manoeuvre own = manoeuvres[onto];
  if (own == Manoeuvre::kStraight) return "";
  if (own == Manoeuvre::kUTurn) return "a U-turn";
  const std::vector<Arm>& arms = graph.intersections()[approach.intersection].arms;
  const auto sharpness = [&](std::size_t arm) {
    return angle_between(arms[approach.arm].direction.opposite(), arms[arm].direction);
  };
  std::string grade = "a ";
  for (std::size_t arm = 0; arm < arms.size(); ++arm) {
    if (manoeuvres[arm] != own || arm == onto) continue;
    grade = sharpness(arm) < sharpness(onto) ? "the sharper " : "the gentler ";
  }
  return grade + std::string(name_of(own));
}

std::string turn_sentence(const std::string& turn, std::size_t junction, Random& random) {
  const std::string place = formatted("the {} {}", ordinal(junction),
                                      random.pick(std::array{"intersection", "junction"}));
  switch (random.below(3)) {
    case 0:
      return formatted("Make {} at {}. ", turn, place);
    case 1:
      return formatted("Go to {} and take {}. ", place, turn);
    default:
      return formatted("At {}, make {}. ", place, turn);
  }
}

}  // namespace

std::vector<NodeId> random_route(const Graph& graph, NodeId start, int moves, Random& random,
                                 const std::function<bool(NodeId)>& within) {
  struct Visit {
    NodeId node;
    std::size_t parent;
  };
  std::vector<Visit> visits{{start, 0}};
  std::unordered_set<NodeId> seen{start};
  std::size_t ring = 0;
  for (int made = 0; made < moves; ++made) {
    const std::size_t end = visits.size();
    for (std::size_t i = ring; i < end; ++i) {
      for (const Link& link : graph.exits(visits[i].node)) {
        if ((!within || within(link.to)) && seen.insert(link.to).second)
          visits.push_back({link.to, i});
      }
    }
    if (visits.size() == end) break;
    ring = end;
  }
  std::vector<NodeId> route;
  for (std::size_t i = ring + random.below(visits.size() - ring); i != 0; i = visits[i].parent)
    route.push_back(visits[i].node);
  route.push_back(start);
  std::ranges::reverse(route);
  return route;
}

std::string describe_route(const Graph& graph, std::span<const NodeId> route, Random& random,
                           const StreetNames& street_of) {
  const auto street = [&](std::string_view preposition, std::size_t from) {
    const std::string name =
        street_of ? street_of(graph.find_link(route[from], route[from + 1])) : "";
    return name.empty() ? name : formatted(" {} {}", preposition, name);
  };
  std::string text = random.pick(
      std::array{"Head the way you are facing. ", "Start straight ahead. ", "Go forward. "});
  if (route.size() > 1) text.insert(text.size() - 2, street("along", 0));
  std::size_t junctions = 0;
  double metres = 0;
  for (std::size_t i = 1; i < route.size(); ++i) {
    metres += (graph.position(route[i]) - graph.position(route[i - 1])).length();
    const std::optional<Approach> approach =
        approach_by(graph, graph.find_link(route[i - 1], route[i]));
    if (!approach) continue;
    ++junctions;
    const LinkId out = way_through(graph, route, i).second;
    if (!out)
      return text +
             formatted("Stop at the {} junction{}.", ordinal(junctions), street("on", i - 1));
    metres = 0;
    while (route[i] != graph.link(out).from) ++i;
    const std::string turn =
        turn_words(graph, *approach, graph.intersections().leaving_by(out)->arm);
    if (turn.empty()) continue;
    text += turn_sentence(turn + street("onto", i), junctions, random);
    junctions = 0;
  }
  if (junctions > 0) text += formatted("Go straight through the {} junction. ", ordinal(junctions));
  return text + formatted("Stop after about {} metres.", std::max(5.0, 5 * std::round(metres / 5)));
}

void check_episode_options(const EpisodeOptions& options) {
  constexpr int kMaxCount = 1'000'000;
  if (options.count < 1 || options.count > kMaxCount || options.min_moves < 1 ||
      options.min_moves > options.max_moves ||
      std::cmp_greater_equal(options.max_moves, kMaxRouteNodes)) {
    throw Error("the number or the length of the episodes is out of range",
                formatted("Ask for 1 to {} episodes, with 1 <= min moves <= max moves < {}",
                          kMaxCount, kMaxRouteNodes));
  }
}

std::vector<Episode> generate_episodes(const Graph& graph, const EpisodeOptions& options) {
  constexpr int kStartsToTry = 20;
  check_episode_options(options);
  if (graph.link_count() == 0) throw Error("the graph has no link", "Check its file of links");

  std::vector<Episode> episodes(options.count);
  parallel_for(episodes.size(), [&](std::size_t index) {
    Episode& episode = episodes[index];
    episode = {std::to_string(index + 1), true};
    Random random(options.seed, "episode " + episode.id);
    const int moves = options.min_moves +
                      static_cast<int>(random.below(options.max_moves - options.min_moves + 1));
    for (int i = 0; i < kStartsToTry && std::ssize(episode.route) <= options.min_moves; ++i) {
      const NodeId start = graph.link(LinkId(random.below(graph.link_count()))).from;
      std::vector<NodeId> route = random_route(graph, start, moves, random);
      if (route.size() > episode.route.size()) episode.route = std::move(route);
    }
    episode.start_heading = initial_heading(graph, episode, StartHeading::kRoute, options.seed);
    episode.instruction = describe_route(graph, episode.route, random);
  });

  const auto too_short = std::ranges::count_if(episodes, [&](const Episode& episode) {
    return std::ssize(episode.route) <= options.min_moves;
  });
  if (too_short > 0) {
    warn(formatted("{} routes have fewer than {} moves: the graph is too small for more.",
                   too_short, options.min_moves));
  }
  return episodes;
}

}  // namespace rulenav
