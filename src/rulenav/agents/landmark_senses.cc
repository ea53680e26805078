#include "rulenav/agents/landmark_senses.h"

#include <numeric>

#include "rulenav/agents/orar_senses.h"

namespace rulenav {
namespace {

/// They are in every instruction, and so tell nothing of a name that has them.
constexpr Names<34> kCommonWords{".",     ",",      "the",    "a",      "an",    "and",   "of",
                                 "on",    "in",     "at",     "to",     "by",    "for",   "with",
                                 "is",    "it",     "you",    "your",   "left",  "right", "street",
                                 "light", "lights", "stop",   "corner", "go",    "turn",  "next",
                                 "st",    "ave",    "avenue", "one",    "first", "second"};

constexpr auto kSameThings = std::to_array<std::pair<std::string_view, std::string_view>>(
    {{"coffee", "cafe"},        {"caf\u00E9", "cafe"},  {"bicycle", "bike"},
     {"citibike", "bike"},      {"theater", "theatre"}, {"grocery", "supermarket"},
     {"drugstore", "pharmacy"}, {"garage", "parking"},  {"metro", "subway"},
     {"train", "subway"},       {"movie", "cinema"},    {"firehouse", "fire"},
     {"shop", "store"},         {"clothing", "clothe"}, {"pizzeria", "pizza"},
     {"cathedral", "church"},   {"chapel", "church"},   {"synagogue", "worship"},
     {"temple", "worship"},     {"mosque", "worship"},  {"mailbox", "post"},
     {"college", "university"}, {"churche", "church"},  {"pub", "bar"}});

/// One spelling for a word, its plural and its synonyms. Empty for a common word.
std::string stem_of(std::string word) {
  if (std::ranges::contains(kCommonWords, word)) return "";
  if (word.size() > 3 && word.ends_with('s')) word.pop_back();
  const auto* same = std::ranges::find(kSameThings, word, [](auto each) { return each.first; });
  return same == kSameThings.end() ? word : std::string(same->second);
}

std::vector<std::string> stems_in(std::string_view text) {
  std::vector<std::string> stems = words_of(text);
  for (std::string& word : stems) word = stem_of(std::move(word));
  std::erase(stems, "");
  return stems;
}

std::size_t edits_between(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::ranges::iota(row, 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({replaced, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

/// People misspell names, and OCR misreads letters, loses spaces and stops at a tree.
float likeness_of(const std::string& said, const std::string& written) {
  if (said == written) return 1;
  const auto [shorter, longer] = std::minmax({said.size(), written.size()});
  if (shorter < 4 || longer > 64) return 0;
  if (longer >= 5 && longer - shorter <= 2 && edits_between(said, written) <= (longer < 8 ? 1 : 2))
    return shorter < 5 ? 0.4F : 0.8F;
  return written.contains(said) || (shorter > 4 && said.contains(written)) ? 0.5F : 0;
}

}  // namespace

std::vector<WordMatch> match_words(std::span<const std::string> words,
                                   std::span<const SeenLandmark> seen, Heading facing) {
  const auto said = words | std::views::transform(stem_of) | std::ranges::to<std::vector>();
  std::vector<WordMatch> best(words.size());
  for (const SeenLandmark& landmark : seen) {
    if (landmark.is_light()) continue;
    std::vector<std::string> written = stems_in(landmark.name + ' ' + landmark.kind);
    std::ranges::sort(written);
    written.erase(std::ranges::unique(written).begin(), written.end());
    std::vector<float> likeness(said.size());
    for (std::size_t i = 0; i < said.size(); ++i) {
      for (const std::string& word : written)
        likeness[i] = std::max(likeness[i], likeness_of(said[i], word));
    }
    const auto turn = static_cast<float>(turn_between(facing, landmark.heading) / 180);
    for (std::size_t i = 0; i < said.size(); ++i) {
      if (likeness[i] == 0) continue;
      constexpr std::size_t kReach = 3;
      const auto about = std::span(likeness)
                             .first(std::min(i + kReach + 1, said.size()))
                             .subspan(std::max(i, kReach) - kReach);
      const float share = std::min(
          1.0F, std::reduce(about.begin(), about.end()) / static_cast<float>(written.size()));
      const WordMatch match{i, likeness[i], share, turn,
                            static_cast<float>(landmark.metres.value_or(0))};
      // With no distance to go by, the nearest is the one that is most nearly abeam.
      const auto merit = [](const WordMatch& each) {
        return each.likeness + each.share - each.metres / 100 -
               (each.metres == 0 ? std::abs(std::abs(each.turn) - 0.5F) / 2 : 0);
      };
      if (best[i].likeness == 0 || merit(match) > merit(best[i])) best[i] = match;
    }
  }
  std::erase_if(best, [](const WordMatch& each) { return each.likeness == 0; });
  return best;
}

double LandmarkSenses::metres_just_walked(const State& state) const {
  if (!state.just_took) return 0;
  const Link& link = graph_->link(state.just_took);
  return (graph_->position(link.to) - graph_->position(link.from)).length();
}

Heading LandmarkSenses::facing_after(const State& state) const {
  if (!state.just_took) return state.heading;
  // A short link may point anywhere, so it turns the walker only part of the way.
  const Heading taken = graph_->link(state.just_took).heading;
  const Heading before = facing_.value_or(taken);
  return before.turned(std::clamp(metres_just_walked(state) / 9, 0.25, 1.0) *
                       turn_between(before, taken));
}

Heading LandmarkSenses::way_ahead(const State& state) const {
  const Heading facing = facing_after(state);
  if (graph_->exits(state.node).empty()) return facing;
  const Heading exit = nearest_link(graph_->exits(state.node), facing).heading;
  return angle_between(exit, facing) < 45 ? exit : facing;
}

LandmarkStep LandmarkSenses::arrive(const State& state, std::span<const SeenLandmark> seen) {
  const Heading facing = facing_after(state);
  const double metres = metres_just_walked(state);
  const double turn = turn_between(facing_.value_or(facing), facing);
  if (!has_turned_ && since_junction_ <= 3 && angle_between(before_junction_, facing) > 40) {
    has_turned_ = true;
    since_turn_ = since_junction_;
  }
  if (graph_->is_junction(state.node)) {
    if (has_turned_ || since_junction_ > 2) before_junction_ = facing_.value_or(facing);
    has_turned_ = false;
    since_junction_ = 0;
  }
  facing_ = facing;

  double light = -1;
  std::array<float, 2> beside{};
  for (const SeenLandmark& each : seen) {
    const double aside = turn_between(facing, each.heading);
    const double away = each.metres.value_or(0);
    if (each.is_light()) {
      if ((std::abs(aside) < 30 || away < 1) && (light < 0 || away < light)) light = away;
    } else if (std::abs(std::abs(aside) - 90) < 35 && away < 15) {
      beside.at(aside < 0 ? 0 : 1) = 1;
    }
  }

  LandmarkStep step{{static_cast<float>(turn / 180), static_cast<float>(metres), moves_++,
                     since_junction_++, since_turn_++, static_cast<float>(light),
                     source_ == LandmarkSource::kMap ? 1.0F : 0.0F, beside[0], beside[1]}};
  for (ExitIndex exit = 0; exit < graph_->exits(state.node).size(); ++exit)
    step.links.push_back(graph_->exit_link(state.node, exit));
  const auto turn_to = [&](LinkId link) {
    return turn_between(facing, graph_->link(link).heading);
  };
  std::ranges::stable_sort(step.links, {}, [&](LinkId link) { return std::abs(turn_to(link)); });
  if (step.links.size() > 1 && state.just_took)
    std::erase(step.links, graph_->reverse(state.just_took));
  step.links.resize(std::min(step.links.size(), LandmarkStep::kExits));
  step.exits.fill(LandmarkStep::kNoExit);
  for (std::size_t i = 0; i < step.links.size(); ++i)
    step.exits[i] = static_cast<float>(turn_to(step.links[i]) / 180);
  step.matches = match_words(words_, seen, facing);
  return step;
}

}  // namespace rulenav
