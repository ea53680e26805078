#pragma once

#include "rulenav/net/chat_model.h"
#include "rulenav/questions/move_question.h"

namespace rulenav {

/// What a reply answers: by its last "answer: yes", or else by a yes or no that stands alone at its
/// start or end. "No entry" answers nothing.
std::optional<bool> yes_or_no(std::string_view reply);

struct GivenAnswer {
  std::optional<std::string> reply;  ///< None if the question was left out.
  Tokens tokens;
};

/// By question. The file has an `id` and an `answer` in each line of JSON, or each row of a table.
std::vector<GivenAnswer> read_answers(const TextFile& file,
                                      std::span<const MoveQuestion> questions);
/// `by` names what answered.
std::string answers_text(std::span<const MoveQuestion> questions,
                         std::span<const GivenAnswer> answers, std::string_view by);

/// The accuracy, overall and by kind, beside what can be had without reading a sign. An answer that
/// is missing or unclear is wrong.
Json score_answers(const QuestionSet& set, std::span<const GivenAnswer> answers,
                   std::string_view by);
std::string score_text(const Json& score);

}  // namespace rulenav
