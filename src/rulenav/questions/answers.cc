#include "rulenav/questions/answers.h"

#include "rulenav/core/table.h"
#include "rulenav/core/version.h"
#include "rulenav/metrics/intervals.h"

namespace rulenav {
namespace {

/// In lower case, with "." for each mark or line break that ends a clause. Other marks are dropped.
std::vector<std::string> words_and_stops(std::string_view text) {
  std::vector<std::string> words{".", ""};
  for (const char c : text) {
    if (std::isalpha(static_cast<unsigned char>(c)) != 0 || (c == '-' && !words.back().empty())) {
      words.back() += static_cast<char>(std::tolower(c));
      continue;
    }
    if (words.back().empty()) words.pop_back();
    if (std::string_view(".,;:!\n}").contains(c) && words.back() != ".") words.emplace_back(".");
    words.emplace_back();
  }
  if (words.back().empty()) words.pop_back();
  if (words.back() != ".") words.emplace_back(".");
  return words;
}

/// The share that is right for one who knows the commoner answer at each value of `feature`.
double best_by(std::span<const MoveQuestion> questions, std::size_t MoveQuestion::* feature) {
  std::map<std::size_t, std::array<double, 2>> counts;
  for (const MoveQuestion& each : questions) ++counts[each.*feature][each.allowed ? 1 : 0];
  double right = 0;
  for (const auto& count : std::views::values(counts)) right += std::ranges::max(count);
  return right / static_cast<double>(questions.size());
}

}  // namespace

std::optional<bool> yes_or_no(std::string_view reply) {
  const std::vector<std::string> words = words_and_stops(answer_in(reply));
  std::optional<bool> announced;
  std::optional<bool> alone;
  for (std::size_t i = 1; i + 1 < words.size(); ++i) {
    const bool yes = words[i] == "yes" || words[i] == "true";
    if ((!yes && words[i] != "no" && words[i] != "false") || words[i + 1] != ".") continue;
    std::size_t before = i - 1;
    while (before > 0 && (words[before] == "." || words[before] == "is")) --before;
    if (words[before] == "answer") announced = yes;
    if (words[i - 1] == "." && (i == 1 || i + 2 == words.size())) alone = yes;
  }
  return announced ? announced : alone;
}

std::vector<GivenAnswer> read_answers(const TextFile& file,
                                      std::span<const MoveQuestion> questions) {
  std::map<std::string, std::size_t> indices;
  for (const auto& [index, each] : std::views::enumerate(questions))
    indices[folded(each.id)] = index;
  std::vector<GivenAnswer> answers(questions.size());
  const auto add = [&](const std::string& id, GivenAnswer answer, const Source& source) {
    const auto index = indices.find(folded(id));
    if (index == indices.end())
      source.fail("the set has no question " + excerpt(id), "Score these against their own set");
    if (answers[index->second].reply)
      source.fail(excerpt(id) + " is answered twice", "Keep one answer");
    answers[index->second] = std::move(answer);
  };
  if (const std::string_view text = trimmed(file.text);
      text.starts_with('{') || text.starts_with('[')) {
    for_each_record(file, [&](const JsonValue& line) {
      const auto given = line.find("answer");
      if (!given && !line.raw().contains("answer")) line.at("answer");
      const std::string reply = !given                      ? ""
                                : given->raw().is_boolean() ? given->raw().dump()
                                                            : given->text();
      add(line.at("id").id(), {reply, tokens_in(line)}, line.source());
    });
  } else {
    const auto is_data = [&](std::string_view cell) {
      return indices.contains(folded(cell)) || yes_or_no(cell).has_value();
    };
    for_each_row(file, {{{"id"}, {"answer"}}, is_data, {1}},
                 [&](const Row& row) { add(row.text(0), {row.text(1)}, row.source()); });
  }
  if (std::ranges::none_of(
          answers, [](const GivenAnswer& each) { return !each.reply.value_or("").empty(); }))
    Source{file.name}.fail("it answers none of these questions",
                           "Give an id and an answer in each line");
  return answers;
}

std::string answers_text(std::span<const MoveQuestion> questions,
                         std::span<const GivenAnswer> answers, std::string_view by) {
  std::string text;
  for (const auto& [question, answer] : std::views::zip(questions, answers)) {
    Json line{{"id", question.id},
              {"answer", answer.reply},
              {"by", by},
              {"format", kQuestionsFormatVersion}};
    if (answer.tokens.total() > 0) line["tokens"] = to_json(answer.tokens);
    text += json_text(line) + '\n';
  }
  return text;
}

Json score_answers(const QuestionSet& set, std::span<const GivenAnswer> answers,
                   std::string_view by) {
  struct Tally {
    std::size_t right = 0;
    std::size_t questions = 0;
  };
  std::map<std::pair<bool, std::string>, Tally> kinds;
  std::size_t right = 0;
  std::size_t missing = 0;
  std::size_t unclear = 0;
  Tokens tokens;
  for (const auto& [question, answer] : std::views::zip(set.questions, answers)) {
    const std::optional<bool> said = answer.reply.and_then(yes_or_no);
    Tally& kind = kinds[{question.allowed, question.kind}];
    ++kind.questions;
    if (said == question.allowed) {
      ++kind.right;
      ++right;
    }
    if (!said) ++(answer.reply ? unclear : missing);
    tokens += answer.tokens;
  }
  const std::size_t count = answers.size();
  const auto [accuracy, low, high] = estimate_share(right, count);
  const std::size_t forbidden = std::ranges::count(set.questions, false, &MoveQuestion::allowed);
  Json score{{"format", kQuestionsFormatVersion},
             {"by", by},
             {"source", set.source},
             {"questions", count},
             {"accuracy", accuracy},
             {"interval", {low, high}},
             {"missing", missing},
             {"unclear", unclear},
             {"tokens", to_json(tokens)},
             {"baselines",
              {{"chance", 0.5},
               {"always no", estimate_share(forbidden, count).mean},
               {"counting signs", std::max(best_by(set.questions, &MoveQuestion::signs),
                                           best_by(set.questions, &MoveQuestion::restrictions))}}}};
  for (const auto& [key, tally] : kinds) {
    score["kinds"][key.second] = {{"answer", key.first ? "yes" : "no"},
                                  {"right", tally.right},
                                  {"questions", tally.questions}};
  }
  return score;
}

std::string score_text(const Json& score) {
  const auto percent = [](const Json& share) { return 100 * share.get<double>(); };
  const auto count = [](const Json& number) { return number.get<std::size_t>(); };
  std::string text = formatted(
      "{} questions from {}.\nAnswered by {}.\n\n{:<16}{:>6.1f}%   95% interval {:.1f} to {:.1f}\n",
      count(score["questions"]), json_text(score["source"]), json_text(score["by"]), "accuracy",
      percent(score["accuracy"]), percent(score["interval"][0]), percent(score["interval"][1]));
  for (const auto& [name, share] : score["baselines"].items())
    text += formatted("{:<16}{:>6.1f}%\n", name, percent(share));
  text += formatted("\n{:<16}{:<8}{}\n", "kind", "answer", "right");
  for (const auto& [name, kind] : score["kinds"].items()) {
    text += formatted("{:<16}{:<8}{} of {}\n", name, kind["answer"].get<std::string>(),
                      count(kind["right"]), count(kind["questions"]));
  }
  if (count(score["missing"]) + count(score["unclear"]) > 0)
    text += formatted("\nCounted as wrong: {} missing, {} unclear.\n", count(score["missing"]),
                      count(score["unclear"]));
  if (const Json& tokens = score["tokens"]; count(tokens["prompt"]) > 0)
    text +=
        formatted("\nTokens: {} in, {} out.\n", count(tokens["prompt"]), count(tokens["answer"]));
  return text;
}

}  // namespace rulenav
