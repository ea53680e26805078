#pragma once

#include <map>

#include "rulenav/agents/agent.h"
#include "rulenav/sim/landmark_plan.h"

namespace rulenav {

/// Something that can be seen from a node.
struct Landmark {
  std::string name;
  Heading heading;
};
using Landmarks = std::multimap<NodeId, Landmark>;

/// In quotes and on one line, so that it cannot pass for part of a prompt.
std::string as_quotation(std::string_view text);

/// Reads lines with `node`, `name` and `heading`.
Landmarks read_landmarks(const TextFile& file, const Graph& graph);

/// VELMA's way of putting an episode into words: numbered actions, with a line at each junction and
/// for each landmark in view that the instruction names. Its arguments must outlive it.
class Verbaliser {
 public:
  Verbaliser(const AgentSetting& setting, const Landmarks& landmarks);

  /// Notes what is seen from here, with these in view besides the landmarks that it was made with.
  void observe(const State& state, std::span<const SeenLandmark> in_view = {});
  /// `signs` is what the model said it saw. It has no other memory of its pictures.
  void record(Action action, std::string_view signs = {});
  void record_refusal(std::string_view reason);

  const std::string& history() const { return transcript_; }
  std::size_t actions() const { return actions_; }
  std::vector<std::string_view> choices() const;
  /// The action that a reply chooses, if that is clear and the dialect has it. Of a reply that is
  /// not `whole`, the sentence that was cut off does not count.
  std::optional<Action> read(std::string_view reply, bool whole = true) const;

 private:
  const Graph* graph_;
  Dialect dialect_;
  const Landmarks* landmarks_;
  std::string instruction_;
  std::string transcript_;
  std::size_t actions_ = 0;
};

}  // namespace rulenav
