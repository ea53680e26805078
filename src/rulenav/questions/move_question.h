// A static test of a multimodal model: "may you go this way?". docs/questions.md describes it.

#pragma once

#include "rulenav/core/odometry.h"
#include "rulenav/metrics/encounters.h"

namespace rulenav {

inline constexpr std::string_view kQuestionsFile = "questions.jsonl";
/// Of the pictures. Hugging Face's `datasets` takes it for the name of a split.
inline constexpr std::string_view kQuestionsSplit = "test";

/// Why the restrictions in view do not forbid a legal move.
enum class Distractor : std::uint8_t { kOtherStreet, kOtherMove, kOtherTraveller };
constexpr Names<3> names_of(Distractor) {
  return {"other-street", "other-move", "other-traveller"};
}

/// A place on the approach, as a robot would know it.
struct QuestionPlace {
  Arrival arrival;
  std::vector<double> turns;  ///< Of its pictures, in degrees clockwise from ahead.
};

struct MoveQuestion {
  // What a model is given.
  std::string id;
  std::string text;
  std::vector<std::string> images;  ///< Within the set's folder.

  // What a shield is given besides the pictures.
  std::vector<QuestionPlace> places;
  ExitIndex exit = 0;  ///< Of the last.
  Traveller traveller = Traveller::kCar;
  TrafficSide traffic_side = TrafficSide::kRight;

  // Ground truth.
  bool allowed = false;
  Manoeuvre move = Manoeuvre::kStraight;
  std::string rule;       ///< The category that forbids it, or else that of a restriction in view.
  std::string kind;       ///< The name of a RuleKind, or if it is allowed, of a Distractor.
  std::size_t signs = 0;  ///< That face a camera.
  std::size_t restrictions = 0;  ///< Those of them that restrict some traveller.
};

struct QuestionSet {
  fs::path folder;
  std::string source;  ///< What it was drawn from, in words.
  std::vector<MoveQuestion> questions;
};

/// Refuses a folder in which a set would replace a file that is edited, or is no set's.
void check_questions_destination(const fs::path& folder);
/// All but the pictures.
void write_questions(const QuestionSet& set);
std::vector<MoveQuestion> read_questions(const TextFile& file, std::string* source = nullptr);
/// Of the folder, or of its questions.jsonl.
QuestionSet read_question_set(const fs::path& place);

}  // namespace rulenav
