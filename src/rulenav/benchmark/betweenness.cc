// Brandes' algorithm with one pass for each anchor rather than for each node.
//
// A shortest path from an inner node of a chain to a target outside it leaves by one of the chain's
// two anchors, and from there on is a shortest path from that anchor. So a pass from an anchor can
// stand for the inner nodes of its chains too, if each target is weighted by how many of them reach
// it that way. Dependencies are linear in those weights, which keeps the result exact.

#include "rulenav/benchmark/betweenness.h"

#include <tbb/blocked_range.h>
#include <tbb/parallel_reduce.h>
#include <atomic>
#include <numeric>

#include "rulenav/benchmark/checkpoint.h"
#include "rulenav/core/random.h"
#include "rulenav/core/text.h"
#include "rulenav/core/version.h"
#include "rulenav/streets/chains.h"
#include "rulenav/streets/graph_io.h"

namespace rulenav {
namespace {

using Slot = Chains::Slot;
using Arc = Chains::Arc;

/// How the positions 1, 2, ... along an arc divide between its ends, given how far each end is
/// from some other place.
struct Divide {
  Hops nearer;  ///< This many positions are strictly nearer to that place by the near end.
  bool tied;    ///< The position after them is equally near by both.

  Divide(Hops length, Hops near_distance, Hops far_distance) {
    const Hops twice = length + far_distance - near_distance;
    nearer = std::max(0, (twice - 1) / 2);
    tied = twice > 0 && twice % 2 == 0;
  }
};

/// Distances and numbers of shortest paths from one anchor to every slot.
struct Field {
  AnchorSearch search;
  std::vector<Hops> distance;
  std::vector<double> paths;

  void spread(const Chains& chains, Slot source) {
    search.run(chains, source);
    distance.assign(chains.size(), kUnreachable);
    paths.resize(chains.size());
    for (const Slot anchor : search.settled()) {
      const Hops here = distance[anchor] = search.distance(anchor);
      const double count = paths[anchor] = search.paths(anchor);
      for (const Arc& arc : chains.arcs(anchor)) {
        const Divide divide(arc.length, here, search.distance(arc.far_end));
        for (Hops i = 1; i <= divide.nearer; ++i) {
          distance[arc.inner(i)] = here + i;
          paths[arc.inner(i)] = count;
        }
        if (const Hops i = divide.nearer + 1; divide.tied && i < arc.length) {
          distance[arc.inner(i)] = here + i;
          paths[arc.inner(i)] = count + search.paths(arc.far_end);
        }
      }
    }
  }
};

/// Sums, by slot, the paths that pass through each node, over ordered pairs.
class Accumulator {
 public:
  Accumulator(const Chains& chains, std::vector<double>& through)
      : chains_(&chains), through_(through) {}

  void add_pass(Slot source) {
    own_.spread(*chains_, source);
    weight_.assign(chains_->size(), 1);
    for (const Arc& arc : chains_->arcs(source)) {
      if (arc.length > 1) add_inner_sources(source, arc);
    }
    send_back(source);
  }

 private:
  /// Adds to each target's weight the inner nodes of `arc` that reach it through `source`, and
  /// counts their way along the chain.
  void add_inner_sources(Slot source, const Arc& arc) {
    other_.spread(*chains_, arc.far_end);
    const Hops inner = arc.length - 1;
    // Paths within the chain are counted apart, so its nodes are no targets here.
    for (Hops i = 1; i <= inner; ++i) other_.distance[arc.inner(i)] = kUnreachable;

    // By position: the targets that every source up to it reaches this way, and the share of
    // targets for which it is the tied one.
    std::vector<double> whole(arc.length + 1);
    std::vector<double> shared(arc.length + 1);
    for (std::size_t target = 0; target < chains_->size(); ++target) {
      if (other_.distance[target] == kUnreachable) continue;
      const Divide divide(arc.length, own_.distance[target], other_.distance[target]);
      double sources = divide.nearer;
      whole[divide.nearer] += 1;
      if (divide.tied && divide.nearer < inner) {
        const double share = own_.paths[target] / (own_.paths[target] + other_.paths[target]);
        shared[divide.nearer + 1] += share;
        sources += share;
      }
      weight_[target] += sources;
    }

    double targets = 0;
    double passing = 0;
    for (Hops i = inner; i >= 1; --i) {
      // The second term is the pairs within the chain that run towards `source`.
      through_[arc.inner(i)] += passing + static_cast<double>(i - 1) * (inner - i);
      targets += whole[i];
      passing += targets + shared[i];
    }
    // The source itself is the end, not the middle, of one path from each inner node.
    through_[source] += passing - inner;
  }

  /// Carries the targets' weights back along the shortest paths to the source.
  void send_back(Slot source) {
    const AnchorSearch& search = own_.search;
    for (const Slot anchor : std::views::reverse(search.settled())) {
      double dependency = 0;
      for (const Arc& arc : chains_->arcs(anchor)) {
        const Divide divide(arc.length, search.distance(anchor), search.distance(arc.far_end));
        double carried = 0;
        if (divide.tied) {
          const Hops i = divide.nearer + 1;
          const Slot meeting = i == arc.length ? arc.far_end : arc.inner(i);
          carried = weight_[meeting] * search.paths(anchor) / own_.paths[meeting];
        }
        for (Hops i = divide.nearer; i >= 1; --i) {
          through_[arc.inner(i)] += carried;
          carried += weight_[arc.inner(i)];
        }
        dependency += carried;
      }
      weight_[anchor] += dependency;
      if (anchor != source) through_[anchor] += dependency;
    }
  }

  const Chains* chains_;
  std::span<double> through_;
  Field own_;
  Field other_;
  std::vector<double> weight_;
};

std::vector<Slot> choose_sources(const Chains& chains, const BetweennessOptions& options) {
  std::vector<Slot> sources(chains.anchor_count());
  std::ranges::iota(sources, 0);
  if (options.samples > 0 && options.samples < sources.size()) {
    Random(options.seed, "betweenness").shuffle(sources);
    sources.resize(options.samples);
  }
  return sources;
}

std::vector<double> added(std::vector<double> a, const std::vector<double>& b) {
  std::ranges::transform(a, b, a.begin(), std::plus());
  return a;
}

/// A deterministic reduction adds in the same order on any number of threads.
std::vector<double> sum_passes(const Chains& chains, std::span<const Slot> sources,
                               const std::function<void()>& after_each) {
  constexpr std::size_t kPassesPerTask = 8;
  return tbb::parallel_deterministic_reduce(
      tbb::blocked_range<std::size_t>(0, sources.size(), kPassesPerTask),
      std::vector<double>(chains.size()),
      [&](const tbb::blocked_range<std::size_t>& range, std::vector<double> sums) {
        Accumulator accumulator(chains, sums);
        for (const Slot source : sources.subspan(range.begin(), range.size())) {
          accumulator.add_pass(source);
          after_each();
        }
        return sums;
      },
      added);
}

fs::path checkpoint_file(const Graph& graph, const BetweennessOptions& options) {
  if (options.checkpoints.empty()) return {};
  return options.checkpoints / formatted("betweenness-{}-{}-{}-{}.json", program_version(),
                                         fingerprint_of(graph), options.samples, options.seed);
}

}  // namespace

std::vector<double> betweenness(const Graph& graph, const BetweennessOptions& options,
                                const Progress& progress) {
  constexpr std::size_t kPassesPerRound = 256;
  constexpr std::size_t kAboutAMinute = 2'000'000'000;
  std::vector<double> result(graph.node_count());
  if (graph.node_count() < 3) return result;
  const Chains chains(graph);
  const std::vector<Slot> sources = choose_sources(chains, options);
  if (options.samples == 0 && sources.size() * chains.size() > kAboutAMinute)
    warn("Exact betweenness takes minutes on a graph this large. --samples 1000 estimates it.");

  Checkpoint checkpoint(checkpoint_file(graph, options), options.checkpoint_interval);
  PartialSum sum = checkpoint.load(chains.size());
  std::atomic<std::size_t> done = sum.passes;
  const auto count_pass = [&] {
    if (progress) progress(++done, sources.size());
  };
  while (sum.passes < sources.size()) {
    const std::size_t round = std::min(kPassesPerRound, sources.size() - sum.passes);
    sum.values = added(
        sum_passes(chains, std::span(sources).subspan(sum.passes, round), count_pass), sum.values);
    sum.passes += round;
    checkpoint.save_if_due(sum);
  }
  checkpoint.discard();

  const std::vector<double>& through = sum.values;
  const auto nodes = static_cast<double>(graph.node_count());
  const double sampled =
      static_cast<double>(sources.size()) / static_cast<double>(chains.anchor_count());
  for (Slot slot = 0; slot < through.size(); ++slot) {
    if (!std::isfinite(through[slot])) {
      throw Error("the graph has too many equally short paths to count",
                  "Use a smaller part of it");
    }
    result[chains.node(slot).index()] = through[slot] / (sampled * (nodes - 1) * (nodes - 2));
  }
  return result;
}

}  // namespace rulenav
