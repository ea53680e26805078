#include "rulenav/agents/verbaliser.h"

#include <set>

#include "rulenav/agents/detail/chosen_action.h"
#include "rulenav/agents/landmark_senses.h"
#include "rulenav/agents/orar_senses.h"
#include "rulenav/net/chat_model.h"

namespace rulenav {
namespace {

/// Empty for what is behind.
std::string_view direction_of(double turn) {
  constexpr Names<5> kSectors{"to the left", "ahead on the left", "straight ahead",
                              "ahead on the right", "to the right"};
  const long sector = std::lround(turn / 45) + 2;
  return sector >= 0 && sector < std::ssize(kSectors) ? kSectors[sector] : "";
}

bool is_named_in(std::span<const std::string> words, const SeenLandmark& landmark) {
  if (landmark.is_light())
    return std::ranges::any_of(words,
                               [](const std::string& word) { return word.contains("light"); });
  // A third of its name and kind, or the last word of its kind, as in "a church".
  const SeenLandmark kind{landmark.kind.substr(landmark.kind.rfind(' ') + 1)};
  return !match_words(words, {&kind, 1}, {}).empty() ||
         std::ranges::any_of(match_words(words, {&landmark, 1}, {}),
                             [](const WordMatch& match) { return match.share > 0.3F; });
}

std::string words_for(const SeenLandmark& landmark) {
  if (landmark.is_light()) return "a traffic light";
  if (landmark.name.empty() || landmark.kind.empty())
    return as_quotation(landmark.name + landmark.kind);
  return as_quotation(formatted("{} ({})", landmark.name, landmark.kind));
}

}  // namespace

std::string as_quotation(std::string_view text) { return json_text(Json(text)); }

Landmarks read_landmarks(const TextFile& file, const Graph& graph) {
  Landmarks landmarks;
  for_each_record(file, [&](const JsonValue& line) {
    landmarks.emplace(graph.nodes().require(line.at("node").id(), line.source()),
                      Landmark{line.at("name").text(), Heading(line.at("heading").number())});
  });
  return landmarks;
}

Verbaliser::Verbaliser(const AgentSetting& setting, const Landmarks& landmarks)
    : graph_(&setting.graph),
      dialect_(setting.dialect),
      landmarks_(&landmarks),
      instruction_(setting.episode.instruction) {}

std::vector<std::string_view> Verbaliser::choices() const {
  std::vector<std::string_view> names;
  for (const Action action :
       {Action::kForward, Action::kLeft, Action::kRight, Action::kTurnAround, Action::kStop}) {
    if (has_action(dialect_, action)) names.push_back(name_of(action));
  }
  return names;
}

void Verbaliser::observe(const State& state, std::span<const SeenLandmark> in_view) {
  if (state.just_took && graph_->is_junction(state.node))
    transcript_ += formatted("You reach a {}-way junction.\n", graph_->exits(state.node).size());
  const auto [first, last] = landmarks_->equal_range(state.node);
  for (const Landmark& landmark : std::ranges::subrange(first, last) | std::views::values) {
    const std::string_view direction = direction_of(turn_between(state.heading, landmark.heading));
    const std::vector<std::string> name = words_of(landmark.name);
    if (!direction.empty() && !name.empty() &&
        std::ranges::contains_subrange(words_of(instruction_), name))
      transcript_ += formatted("You see {} {}.\n", as_quotation(landmark.name), direction);
  }
  std::set<std::string> lines;
  for (const SeenLandmark& landmark : in_view) {
    const std::string_view direction =
        landmark.metres.value_or(1) < 1
            ? "here"
            : direction_of(turn_between(state.heading, landmark.heading));
    if (direction.empty() || !is_named_in(words_of(instruction_), landmark)) continue;
    const std::string line = formatted("You see {} {}.\n", words_for(landmark), direction);
    if (lines.insert(line).second) transcript_ += line;
  }
}

void Verbaliser::record(Action action, std::string_view signs) {
  constexpr std::size_t kLongestNote = 200;
  if (!signs.empty())
    transcript_ += formatted("You noted: {}\n", as_quotation(signs.substr(0, kLongestNote)));
  transcript_ += formatted("{}. {}\n", ++actions_, name_of(action));
}

void Verbaliser::record_refusal(std::string_view reason) {
  transcript_ +=
      formatted("That move was refused, and you have not moved: {}\n", as_quotation(reason));
}

std::optional<Action> Verbaliser::read(std::string_view reply, bool whole) const {
  const std::optional<Action> action = chosen_action(answer_in(reply), whole);
  return action && has_action(dialect_, *action) ? action : std::nullopt;
}

}  // namespace rulenav
