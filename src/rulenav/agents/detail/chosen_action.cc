#include "rulenav/agents/detail/chosen_action.h"

#include <set>

#include "rulenav/agents/orar_senses.h"

namespace rulenav {
namespace {

using Words = std::span<const std::string>;

// Each list has a space on both sides of every word. `words_of` drops apostrophes.

/// Words that announce a decision, as in "I choose left".
constexpr std::string_view kAnnouncing =
    " choose chose pick select choice answer action will ill should must ";
/// What else may come before the action in its clause.
constexpr std::string_view kLeadIn =
    " i we you my the a is to final next best correct json question now just please lets need have"
    " go walk move turn head take make continue proceed ";
/// What may come right after it. "Stop sign" and "left lane" are no actions.
constexpr std::string_view kLeadOut =
    " , at on onto into to towards down along until for and now here ahead again instead turn ";
/// After an action, these say that it is being discussed, and not chosen.
constexpr std::string_view kDiscussing =
    " is are would might could not no nor isnt cant cannot forbidden prohibited illegal"
    " forbids prohibits blocked closed ";
constexpr std::string_view kClauseBreaks = " , so therefore thus hence but ";
constexpr std::string_view kReasons = " because since as ";
constexpr std::string_view kConditions = " if unless whether ";

auto one_of(std::string_view list) {
  return [list](const std::string& word) { return list.contains(' ' + word + ' '); };
}

std::optional<Action> action_called(const std::string& word) {
  if (word == "around" || word == "turnaround" || word == "u") return Action::kTurnAround;
  if (word == "straight" || word == "forwards") return Action::kForward;
  return find_named<Action>(word);
}

struct Choices {
  std::set<Action> announced;
  std::set<Action> ordered;  ///< As in "Turn left."
};

/// `words` run from the start of a clause to the end of its sentence.
void add_choice(Words words, Choices& choices) {
  const auto word = std::ranges::find_if_not(words, [](const std::string& each) {
    return one_of(kLeadIn)(each) || one_of(kAnnouncing)(each) || parse_number(each);
  });
  const std::optional<Action> action = word == words.end() ? std::nullopt : action_called(*word);
  if (!action) return;
  const Words before(words.begin(), word);
  const Words after(word + 1, std::ranges::find_if(word + 1, words.end(), one_of(kReasons)));
  // "To the left" tells where something is.
  const Words lead = before.first(before.size() - (*word == "around" && !before.empty() ? 1 : 0));
  if (!lead.empty() && lead.back() == "the") return;
  if (!after.empty() && !one_of(kLeadOut)(after.front())) return;
  const bool announced = std::ranges::any_of(before, one_of(kAnnouncing));
  const auto comma = std::ranges::find(after, ",");
  if (std::ranges::contains(after, "or") || std::any_of(after.begin(), comma, one_of(kDiscussing)))
    return;
  // "Straight ahead, a sign forbids entry" gives no order.
  if (!announced && after.end() - comma > 1 && comma[1] != "then") return;
  (announced ? choices.announced : choices.ordered).insert(*action);
}

Choices choices_in(std::string_view text) {
  Choices choices;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find_first_of(".!?;\n"), text.size() - 1);
    const bool is_question = text[end] == '?';
    std::vector<std::string> words = words_of(text.substr(0, end + 1));
    text.remove_prefix(end + 1);
    std::erase(words, ".");
    // No answer needs more, and each clause is read to the end of its sentence.
    constexpr std::size_t kLongestSentence = 200;
    if (is_question || words.size() > kLongestSentence ||
        std::ranges::any_of(words, one_of(kConditions)))
      continue;
    for (std::size_t i = 0; i < words.size(); ++i) {
      const bool goes_on_a_list = i > 1 && words[i - 1] == "," && action_called(words[i - 2]) &&
                                  (action_called(words[i]) || words[i] == "turn");
      if (i == 0 || (one_of(kClauseBreaks)(words[i - 1]) && !goes_on_a_list))
        add_choice(Words(words).subspan(i), choices);
    }
  }
  return choices;
}

/// The text of the last "action" in JSON, which may be cut off or set in prose.
std::optional<std::string_view> json_action(std::string_view answer) {
  constexpr std::string_view kKey = R"("action":)";
  const std::size_t key = answer.rfind(kKey);
  if (key == std::string_view::npos) return std::nullopt;
  const std::string_view value = trimmed(answer.substr(key + kKey.size()));
  const std::size_t end = value.starts_with('"') ? value.find('"', 1) : std::string_view::npos;
  return end == std::string_view::npos ? "" : value.substr(1, end - 1);
}

}  // namespace

std::optional<Action> chosen_action(std::string_view answer, bool whole) {
  if (const auto value = json_action(answer)) {
    answer = *value;
  } else if (!whole) {
    answer = answer.substr(0, answer.find_last_of(".!?\n"));
  }
  const Choices choices = choices_in(answer);
  const std::set<Action>& chosen = choices.announced.empty() ? choices.ordered : choices.announced;
  return chosen.size() == 1 ? std::optional(*chosen.begin()) : std::nullopt;
}

}  // namespace rulenav
