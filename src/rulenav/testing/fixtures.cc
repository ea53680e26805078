#include "rulenav/testing/fixtures.h"

#include <cstdlib>

#include "rulenav/core/random.h"
#include "rulenav/sim/episode_generator.h"
#include "rulenav/streets/chains.h"
#include "rulenav/streets/town.h"

namespace rulenav::testing {

Graph sketch(std::string_view drawing, double metres) {
  const std::vector<std::string_view> rows = lines_of(drawing);
  const auto at = [&](std::size_t row, std::size_t column) {
    return row < rows.size() && column < rows[row].size() ? rows[row][column] : ' ';
  };
  NodeList list;
  std::map<std::pair<std::size_t, std::size_t>, NodeId> cells;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (std::size_t column = 0; column < rows[row].size(); ++column) {
      if (std::isalnum(at(row, column)) == 0) continue;
      const Vec2 position{metres / 2 * static_cast<double>(column),
                          -metres / 2 * static_cast<double>(row)};
      cells[{row, column}] =
          list.add({std::string(1, at(row, column)), Heading(0), LocalPlane().unproject(position)});
    }
  }
  GraphBuilder builder(std::move(list));
  const auto join = [&](NodeId a, NodeId b) {
    builder.connect(a, b);
    builder.connect(b, a);
  };
  for (const auto& [cell, id] : cells) {
    const auto [row, column] = cell;
    if (at(row, column + 1) == '-') join(id, cells.at({row, column + 2}));
    if (at(row + 1, column) == '|') join(id, cells.at({row + 2, column}));
  }
  return std::move(builder).build();
}

Graph random_graph(int seed) {
  Random random(seed, "random graph");
  NodeList list;
  const auto add_node = [&] {
    return list.add({std::to_string(list.size()),
                     Heading(random.uniform(0, 360)),
                     {random.uniform(0, 1e-3), random.uniform(0, 1e-3)}});
  };
  const std::size_t hubs = 1 + random.below(8);
  for (std::size_t i = 0; i < hubs; ++i) add_node();
  std::vector<std::pair<NodeId, NodeId>> pairs;
  for (std::size_t chain = 1 + random.below(12); chain > 0; --chain) {
    NodeId previous(random.below(hubs));
    for (std::size_t inner = random.below(random.chance(0.02) ? 300 : 7); inner > 0; --inner) {
      pairs.emplace_back(previous, add_node());
      previous = pairs.back().second;
    }
    if (random.chance(0.85)) pairs.emplace_back(previous, random.below(hubs));
  }
  GraphBuilder builder(std::move(list));
  for (const auto& [from, to] : pairs) {
    builder.connect(from, to);
    if (random.chance(0.97)) builder.connect(to, from);
  }
  return std::move(builder).build();
}

Benchmark town_benchmark(int seed, Traveller traveller, std::size_t max_draws) {
  const auto own_seed = static_cast<std::uint64_t>(seed);
  Benchmark benchmark{generate_town({3 + seed % 4, own_seed})};
  benchmark.episodes = generate_episodes(benchmark.graph, {40, 8, 25, own_seed});
  benchmark.seed = own_seed;
  benchmark.traveller = traveller;
  const auto levels = build_levels(benchmark.graph, benchmark.episodes,
                                   criticality(benchmark.graph, benchmark.episodes),
                                   benchmark.catalogue, {traveller, own_seed, max_draws});
  for (int level = 1; level <= kLevels; ++level) benchmark.levels[level] = levels[level - 1];
  return benchmark;
}

Graph tangled_town(int seed) {
  const Graph town = generate_town({3, static_cast<std::uint64_t>(seed)});
  Random random(seed, "tangles");
  NodeList list;
  const auto add_node = [&](Vec2 position) {
    return list.add({std::to_string(list.size()), {}, town.plane().unproject(position)});
  };
  for (const NodeId id : town.node_ids()) add_node(town.position(id));
  // By junction and neighbour: the node of the tangle at which that street ends.
  std::map<std::pair<NodeId, NodeId>, NodeId> ends;
  std::vector<std::pair<NodeId, NodeId>> pairs;
  for (const NodeId id : town.node_ids()) {
    if (!town.is_junction(id)) continue;
    NodeId previous;
    for (const NodeId next : town.neighbours(id)) {
      const Vec2 along = random.uniform(0.05, 0.6) * (town.position(next) - town.position(id));
      const NodeId end =
          add_node(town.position(id) + along + Vec2{random.normal(), random.normal()});
      ends[{id, next}] = end;
      pairs.emplace_back(id, end);
      if (previous && random.chance(0.4)) pairs.emplace_back(previous, end);
      previous = end;
    }
  }
  for (const NodeId id : town.node_ids()) {
    for (const NodeId next : town.neighbours(id))
      pairs.emplace_back(ends.try_emplace({id, next}, id).first->second,
                         ends.try_emplace({next, id}, next).first->second);
  }
  GraphBuilder builder(std::move(list));
  for (const auto& [from, to] : pairs) {
    builder.connect(from, to);
    builder.connect(to, from);
  }
  return std::move(builder).build();
}

NodeId node(const Graph& graph, char letter) { return graph.nodes().require({&letter, 1}, {}); }

std::vector<NodeId> nodes(const Graph& graph, std::string_view letters) {
  std::vector<NodeId> ids;
  for (const char letter : letters) ids.push_back(node(graph, letter));
  return ids;
}

LinkId link(const Graph& graph, std::string_view letters) {
  return graph.require_link(node(graph, letters[0]), node(graph, letters[1]), {});
}

std::string spell(const Graph& graph, std::span<const NodeId> path) {
  std::string letters;
  for (const NodeId id : path) letters += graph.name(id);
  return letters;
}

Sign no_entry(const Graph& graph, std::string_view letters) {
  return fixed_sign(graph, Regulation::closure(graph, link(graph, letters), "no-entry"), "00017");
}

Sign on_approach(const Graph& graph, std::string_view letters, std::string category) {
  return fixed_sign(graph, Regulation::turn(graph, link(graph, letters), std::move(category)), "");
}

std::vector<int> plain_distances(const Graph& graph, NodeId source, NodeId removed) {
  std::vector<int> distances(graph.node_count(), kUnreachable);
  if (source == removed) return distances;
  distances[source.index()] = 0;
  std::vector<NodeId> queue{source};
  for (std::size_t i = 0; i < queue.size(); ++i) {
    for (const NodeId next : graph.neighbours(queue[i])) {
      if (next == removed || distances[next.index()] != kUnreachable) continue;
      distances[next.index()] = distances[queue[i].index()] + 1;
      queue.push_back(next);
    }
  }
  return distances;
}

std::string error_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace rulenav::testing
