#pragma once

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/generators/catch_generators_range.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "rulenav/benchmark/benchmark.h"

namespace rulenav::testing {

/// The seeds below `count`, for a costly property. Under the sanitizer, which is ten times slower
/// and looks for other faults, every fifth is enough.
inline auto seeds(int count) {
#ifdef __SANITIZE_ADDRESS__
  return Catch::Generators::range(0, count, 5);
#else
  return Catch::Generators::range(0, count);
#endif
}

/// A graph drawn as text, north up. Letters and digits are nodes, and - and | are two-way links.
/// Two columns or two rows are so many metres.
Graph sketch(std::string_view drawing, double metres = 10);

/// Small and awkward: long and parallel chains, rings, leaves, one-way links, several parts.
Graph random_graph(int seed);

/// A small town whose junctions are knots of short links, as in a graph of photographs.
Graph tangled_town(int seed);

/// A small generated town with its four levels. Few draws keep it quick.
Benchmark town_benchmark(int seed, Traveller traveller = Traveller::kCar,
                         std::size_t max_draws = 2);

/// The nodes of a sketch, one a letter.
std::vector<NodeId> nodes(const Graph& graph, std::string_view letters);
NodeId node(const Graph& graph, char letter);
/// From the first letter to the second.
LinkId link(const Graph& graph, std::string_view letters);
std::string spell(const Graph& graph, std::span<const NodeId> path);

/// A no-entry sign on the link that two letters name.
Sign no_entry(const Graph& graph, std::string_view letters);
/// A sign for those who arrive by the link that two letters name.
Sign on_approach(const Graph& graph, std::string_view letters, std::string category);

/// Plain breadth-first distances, to check cleverer code against.
std::vector<int> plain_distances(const Graph& graph, NodeId source, NodeId removed = {});

/// The message of the Error that `action` throws, or "no error".
std::string error_of(const std::function<void()>& action);

}  // namespace rulenav::testing
