#include "bindings.h"
#include "rulenav/benchmark/suite.h"
#include "rulenav/questions/answers.h"

namespace rulenav::python {
namespace {

/// As Python's Question.
using QuestionRow = std::tuple<std::string, std::string, std::vector<fs::path>, std::string,
                               std::string, std::string>;

std::pair<std::string, std::vector<QuestionRow>> source_and_questions(const fs::path& folder) {
  const QuestionSet set = read_question_set(folder);
  std::vector<QuestionRow> rows;
  for (const MoveQuestion& each : set.questions) {
    std::vector<fs::path> images;
    images.reserve(each.images.size());
    for (const std::string& image : each.images) images.push_back(set.folder / image);
    rows.emplace_back(each.id, each.text, images, each.allowed ? "yes" : "no", each.rule,
                      each.kind);
  }
  return {set.source, rows};
}

/// The answers are lines of JSON.
std::string score_of_answers(const fs::path& folder, const std::string& answers) {
  const QuestionSet set = read_question_set(folder);
  return json_text(
      score_answers(set, read_answers({"the answers", answers}, set.questions), "the caller"));
}

std::map<std::string, std::string> summaries_of_suites() {
  std::map<std::string, std::string> summaries;
  for (const Suite& suite : all_suites()) summaries[suite.name] = suite.summary;
  return summaries;
}

}  // namespace

void bind_questions(nb::module_& module) {
  module.def("suites", summaries_of_suites);
  module.def("yes_or_no", yes_or_no, "reply"_a);
  module.def("score_answers", score_of_answers, "folder"_a, "answers"_a, WithoutGil());
  module.def("read_questions", source_and_questions, "folder"_a, WithoutGil());
}

}  // namespace rulenav::python
