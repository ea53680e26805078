#include "rulenav/streets/chains.h"

#include "rulenav/streets/distances.h"

namespace rulenav {
namespace {

/// No chain is longer, so the search needs only this many buckets and one.
constexpr std::size_t kLongestChain = 127;

/// The nodes from an anchor, through `next`, to the following anchor or the length limit.
std::vector<NodeId> follow(const Graph& graph, const std::vector<bool>& is_anchor, NodeId start,
                           NodeId next) {
  std::vector<NodeId> run{start, next};
  while (!is_anchor[run.back().index()] && run.size() <= kLongestChain) {
    const auto pair = graph.neighbours(run.back());
    run.push_back(pair[0] == run[run.size() - 2] ? pair[1] : pair[0]);
  }
  return run;
}

/// Every chain once, with both its ends. Marks the further anchors that it needs.
std::vector<std::vector<NodeId>> trace_chains(const Graph& graph, std::vector<bool>& is_anchor) {
  std::vector<std::vector<NodeId>> chains;
  std::vector<bool> traced(graph.node_count());
  const auto trace_from = [&](NodeId first) {
    for (std::vector<NodeId> pending{first}; !pending.empty();) {
      const NodeId anchor = pending.back();
      pending.pop_back();
      if (traced[anchor.index()]) continue;
      for (const NodeId next : graph.neighbours(anchor)) {
        if (traced[next.index()]) continue;
        std::vector<NodeId> run = follow(graph, is_anchor, anchor, next);
        // Halve a chain that has a short cut, or its inner nodes would use it between themselves.
        const auto length = static_cast<Hops>(run.size() - 1);
        if (length > 1 && distance_between(graph, anchor, run.back()) < length)
          run.resize(run.size() / 2 + 1);
        is_anchor[run.back().index()] = true;
        pending.push_back(run.back());
        for (std::size_t i = 1; i + 1 < run.size(); ++i) traced[run[i].index()] = true;
        chains.push_back(std::move(run));
      }
      traced[anchor.index()] = true;
    }
  };
  for (const NodeId node : graph.node_ids()) {
    if (is_anchor[node.index()]) trace_from(node);
  }
  // What is left are rings without a junction.
  for (const NodeId node : graph.node_ids()) {
    if (traced[node.index()]) continue;
    is_anchor[node.index()] = true;
    trace_from(node);
  }
  return chains;
}

}  // namespace

Chains::Chains(const Graph& graph) : spots_(graph.node_count()) {
  std::vector<bool> is_anchor(graph.node_count());
  for (const NodeId id : graph.node_ids()) is_anchor[id.index()] = graph.neighbours(id).size() != 2;
  const auto chains = trace_chains(graph, is_anchor);

  for (const NodeId id : graph.node_ids()) {
    if (!is_anchor[id.index()]) continue;
    const auto slot = static_cast<Slot>(size());
    spots_[id.index()] = {{slot, slot}, {0, 0}, slot};
    nodes_.push_back(id);
  }
  arcs_.resize(size());
  for (const std::vector<NodeId>& run : chains) {
    const Slot start = spot(run.front()).chain;
    const Slot end = spot(run.back()).chain;
    const auto length = static_cast<Hops>(run.size() - 1);
    const auto first = static_cast<Slot>(size());
    for (Hops i = 1; i < length; ++i) {
      spots_[run[i].index()] = {{start, end}, {i, length - i}, first};
      nodes_.push_back(run[i]);
    }
    arcs_[start].push_back({end, length, first, 1});
    arcs_[end].push_back({start, length, first + length - 2, -1});
  }
}

void AnchorSearch::run(const Chains& chains, Chains::Slot source,
                       std::span<const Chains::Slot> targets) {
  constexpr std::size_t kBuckets = kLongestChain + 1;
  for (const Chains::Slot anchor : touched_) distance_[anchor] = kUnreachable;
  if (distance_.size() < chains.anchor_count()) {
    distance_.resize(chains.anchor_count(), kUnreachable);
    paths_.resize(chains.anchor_count());
    wanted_.resize(chains.anchor_count());
  }
  buckets_.resize(kBuckets);
  for (auto& bucket : buckets_) bucket.clear();
  settled_.clear();
  for (const Chains::Slot anchor : targets) wanted_[anchor] = true;

  touched_ = {source};
  distance_[source] = 0;
  paths_[source] = 1;
  buckets_[0].push_back(source);
  std::size_t missing = targets.empty() ? chains.anchor_count() + 1 : targets.size();
  for (Hops here = 0; missing > 0 && settled_.size() < touched_.size(); ++here) {
    auto& bucket = buckets_[here % kBuckets];
    for (const Chains::Slot anchor : bucket) {
      if (distance_[anchor] != here) continue;
      settled_.push_back(anchor);
      if (wanted_[anchor]) --missing;
      for (const Chains::Arc& arc : chains.arcs(anchor)) {
        const Hops there = here + arc.length;
        Hops& known = distance_[arc.far_end];
        if (there == known) paths_[arc.far_end] += paths_[anchor];
        if (there >= known) continue;
        if (known == kUnreachable) touched_.push_back(arc.far_end);
        known = there;
        paths_[arc.far_end] = paths_[anchor];
        buckets_[there % kBuckets].push_back(arc.far_end);
      }
    }
    bucket.clear();
  }
  for (const Chains::Slot anchor : targets) wanted_[anchor] = false;
}

}  // namespace rulenav
