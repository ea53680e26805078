#include "rulenav/agents/landmark.h"

#include <numeric>

#include <embedded.h>
#include "rulenav/agents/detail/standpoints.h"
#include "rulenav/agents/detail/trained_files.h"
#include "rulenav/agents/follower.h"
#include "rulenav/agents/landmark_senses.h"
#include "rulenav/agents/orar_senses.h"
#include "rulenav/core/hash.h"
#include "rulenav/inference/network.h"

namespace rulenav {
namespace {

/// The network is given the whole walk at each step, so both are limited.
constexpr std::size_t kMostLandmarkWords = 400;
constexpr std::size_t kMostLandmarkSteps = 200;

struct LandmarkModel {
  LandmarkModel(fs::path its_folder, const TextFile& index, std::string_view onnx)
      : folder(std::move(its_folder)),
        network(folder / "landmark.onnx", onnx),
        fingerprint(fingerprint_of({index.text, onnx})) {
    with_json(index, [&](const JsonValue& root) {
      root.check_format();
      behind = root.at("behind").integer();
      sure = root.at("sure").number();
      vocabulary = Vocabulary(root.at("words"));
      for (const JsonValue& each : root.at("trained_on").items()) trained_on.insert(each.text());
    });
  }

  fs::path folder;
  TensorNetwork network;
  std::string fingerprint;
  Vocabulary vocabulary;
  std::unordered_set<std::string> trained_on;
  std::int64_t behind = 0;  ///< The first of its chances is that the goal is so many steps behind.
  double sure = 0;          ///< It stops at once if the goal is at least so likely to be at hand.
};

class LandmarkAgent final : public Agent {
 public:
  LandmarkAgent(const LandmarkModel& model, const LandmarkSight& sight, const AgentSetting& setting,
                LandmarkSource source, const std::vector<std::string>& words)
      : model_(&model),
        sight_(&sight),
        graph_(&setting.graph),
        dialect_(setting.dialect),
        standpoints_(setting),
        senses_(setting.graph, words, source),
        words_(model.vocabulary.numbers_of(words)) {}

  Action act(const State& state) override {
    if (path_.empty() || state.just_took) wanted_ = goal_ ? way_back(state.node) : decide(state);
    return wanted_ ? action_towards(*graph_, dialect_, state, wanted_) : Action::kStop;
  }

 private:
  void remember(const LandmarkStep& step) {
    const auto steps = std::ssize(path_);
    const std::int64_t words = words_.shape[1];
    constexpr std::int64_t kFields = 4;
    sensed_.shape = {1, steps, std::ssize(step.senses)};
    sensed_.values.append_range(step.senses);
    exits_.shape = {1, steps, std::ssize(step.exits)};
    exits_.values.append_range(step.exits);
    matches_.shape = {1, steps, words, kFields};
    matches_.values.resize(steps * words * kFields);
    // The first number is the mark before the words.
    const std::span row = std::span(matches_.values).last((words - 1) * kFields);
    for (const auto& [word, likeness, share, turn, metres] : step.matches)
      std::ranges::copy(std::array{likeness, share, turn, metres}, &row[word * kFields]);
  }

  /// None to stop here.
  LinkId decide(const State& state) {
    Standpoint here = standpoints_.at(state);
    here.heading = senses_.way_ahead(state);
    const LandmarkStep step = senses_.arrive(state, sight_->landmarks(here));
    path_.push_back(state.node);
    remember(step);
    const std::vector<Tensor> answers =
        model_->network.run(std::array{&words_, &sensed_, &exits_, &matches_});
    const std::int64_t behind = model_->behind;
    if (answers.size() != 2 || behind < 3 || std::ssize(answers[1].values) < behind + 3)
      Source{model_->folder}.fail("these are not the agent's weights", "Train it again");

    // A stop beside the goal counts too.
    const std::span<const float> chances = answers[1].values;
    const auto chance_between = [&](std::int64_t from, std::int64_t to) {
      return std::reduce(chances.begin() + behind + from, chances.begin() + behind + to + 1);
    };
    if (chance_between(-1, 1) >= std::max<double>(model_->sure, chance_between(0, 2))) return {};
    const bool has_gone_too_far = chance_between(-behind, -3) > 0.5F;
    if (has_gone_too_far || step.links.empty() || path_.size() == kMostLandmarkSteps) {
      const std::int64_t back = std::ranges::max(
          std::views::iota(std::int64_t{0}, std::min(behind, std::ssize(path_))), {},
          [&](std::int64_t steps) { return chance_between(-steps - 1, -steps + 1); });
      goal_ = path_.size() - 1 - back;
      return way_back(state.node);
    }
    const auto exits = std::span(answers[0].values).first(step.links.size());
    return step.links[std::ranges::max_element(exits) - exits.begin()];
  }

  LinkId way_back(NodeId node) const {
    const auto beyond = std::span(path_).subspan(goal_.value_or(0));
    const auto here = std::ranges::find(beyond, node);
    return here == beyond.begin() || here == beyond.end() ? LinkId()
                                                          : graph_->find_link(node, here[-1]);
  }

  const LandmarkModel* model_;
  const LandmarkSight* sight_;
  const Graph* graph_;
  Dialect dialect_;
  Standpoints standpoints_;
  LandmarkSenses senses_;
  Tensor words_;
  Tensor sensed_;
  Tensor exits_;
  Tensor matches_;
  std::vector<NodeId> path_;         ///< Where it has decided.
  std::optional<std::size_t> goal_;  ///< Its index there, once it has turned back.
  LinkId wanted_;
};

class LandmarkPolicy final : public Policy {
 public:
  LandmarkPolicy(std::shared_ptr<const LandmarkSight> sight, LandmarkSource source,
                 const fs::path& folder, const TextFile& index, std::string_view onnx)
      : sight_(std::move(sight)), source_(source), model_(folder, index, onnx) {}

  std::unique_ptr<Agent> agent_for(const AgentSetting& setting) const override {
    std::vector<std::string> words = words_of(setting.episode.instruction);
    words.resize(std::min(words.size(), kMostLandmarkWords));
    return std::make_unique<LandmarkAgent>(model_, *sight_, setting, source_, words);
  }

  void describe(Json& options, Json& inputs) const override {
    describe_weights(model_.folder, model_.fingerprint, options, inputs);
    sight_->describe(options, inputs);
  }

  std::vector<std::string> privileges() const override { return sight_->privileges(); }

  bool was_trained_on(const Episode& episode) const override {
    return model_.trained_on.contains(fingerprint_of_instruction(episode.instruction));
  }

 private:
  std::shared_ptr<const LandmarkSight> sight_;
  LandmarkSource source_;
  LandmarkModel model_;
};

}  // namespace

std::shared_ptr<const Policy> landmark_policy(std::shared_ptr<const LandmarkSight> sight,
                                              const fs::path& weights) {
  const std::optional<LandmarkSource> source = sight->source();
  if (!source) throw Error("the landmark agent sees nothing", "Give its sight a source");
  if (weights.empty()) {
    return std::make_shared<LandmarkPolicy>(
        std::move(sight), *source, weights,
        TextFile{"the built-in landmark agent", std::string(embedded::weights_landmark_json())},
        embedded::weights_landmark_onnx());
  }
  if (!fs::exists(weights / "landmark.json")) {
    Source{weights}.fail("it has no landmark.json",
                         "Name the --out of a finished `./run train-landmark`");
  }
  return std::make_shared<LandmarkPolicy>(std::move(sight), *source, weights,
                                          read_text(weights / "landmark.json"),
                                          read_bytes(weights / "landmark.onnx", kMaxTextBytes));
}

}  // namespace rulenav
