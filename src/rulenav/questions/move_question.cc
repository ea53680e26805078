#include "rulenav/questions/move_question.h"

#include <set>

#include "rulenav/core/ownership.h"
#include "rulenav/core/version.h"

namespace rulenav {
namespace {

constexpr std::string_view kWriteAgain = "Write the set again with `rulenav questions`";

fs::path metadata_file(const fs::path& folder) {
  return folder / kQuestionsSplit / "metadata.jsonl";
}

/// Each key has one type in every line, as data frames need.
Json place_json(const QuestionPlace& place) {
  const auto& [exits, way_back, motion] = place.arrival;
  const Motion moved = motion.value_or(Motion());
  return {{"exits", exits},         {"way_back", way_back},   {"left_by", moved.exit},
          {"right", moved.shift.x}, {"ahead", moved.shift.y}, {"turn", moved.turn},
          {"views", place.turns}};
}

std::vector<double> numbers_of(const JsonValue& list) {
  return {std::from_range, list.items() | std::views::transform(&JsonValue::number)};
}

QuestionPlace read_place(const JsonValue& place, bool is_first) {
  Arrival arrival{numbers_of(place.at("exits"))};
  if (const auto way_back = place.find("way_back")) arrival.way_back = way_back->integer();
  if (!is_first) {
    arrival.motion = {static_cast<ExitIndex>(place.at("left_by").integer()),
                      {place.at("right").number(), place.at("ahead").number()},
                      place.at("turn").number()};
  }
  return {std::move(arrival), numbers_of(place.at("views"))};
}

MoveQuestion read_question(const JsonValue& line) {
  line.check_format_up_to(kQuestionsFormatVersion);
  MoveQuestion question{line.at("id").id(), line.at("question").text()};
  for (const JsonValue& image : line.at("images").items()) {
    const fs::path file = fs::path(image.text()).lexically_normal();
    // Its bytes are sent to a server.
    if (file.is_absolute() || file.string().starts_with(".."))
      image.source().fail("a picture lies outside the set's folder", kWriteAgain);
    question.images.push_back(file);
  }
  std::size_t views = 0;
  for (const JsonValue& place : line.at("places").items())
    views += question.places.emplace_back(read_place(place, question.places.empty())).turns.size();
  question.exit = line.at("exit").integer();
  const std::string answer = folded(line.at("answer").text());
  if (views == 0 || views != question.images.size() || (answer != "yes" && answer != "no") ||
      question.exit >= question.places.back().arrival.exits.size())
    line.source().fail("the question is malformed", kWriteAgain);
  question.allowed = answer == "yes";
  question.traveller = parse_named<Traveller>(line.at("traveller").text(), line.source());
  question.traffic_side = parse_named<TrafficSide>(line.at("traffic_side").text(), line.source());
  question.move = parse_named<Manoeuvre>(line.at("move").text(), line.source());
  question.rule = line.at("rule").text();
  question.kind = line.at("kind").text();
  question.signs = line.at("signs").integer();
  question.restrictions = line.at("restrictions").integer();
  return question;
}

}  // namespace

void check_questions_destination(const fs::path& folder) {
  check_replaceable(folder / kQuestionsFile);
  check_replaceable(metadata_file(folder));
}

void write_questions(const QuestionSet& set) {
  std::string lines;
  std::string metadata;
  for (const MoveQuestion& each : set.questions) {
    Json line{{"id", each.id},
              {"question", each.text},
              {"images", each.images},
              {"answer", each.allowed ? "yes" : "no"},
              {"move", name_of(each.move)},
              {"rule", each.rule},
              {"kind", each.kind},
              {"signs", each.signs},
              {"restrictions", each.restrictions},
              {"traveller", name_of(each.traveller)},
              {"source", set.source}};
    Json row = line;
    row.erase("images");
    for (const fs::path image : each.images) row["file_names"].push_back(image.filename());
    metadata += json_text(row) + '\n';
    line.update({{"traffic_side", name_of(each.traffic_side)}, {"exit", each.exit}});
    for (const QuestionPlace& place : each.places) line["places"].push_back(place_json(place));
    line["format"] = kQuestionsFormatVersion;
    lines += json_text(line) + '\n';
  }
  write_output(metadata_file(set.folder), metadata);
  write_output(set.folder / kQuestionsFile, lines);
}

std::vector<MoveQuestion> read_questions(const TextFile& file, std::string* source) {
  std::vector<MoveQuestion> questions;
  std::set<std::string> ids;
  for_each_record(file, [&](const JsonValue& line) {
    if (!ids.insert(questions.emplace_back(read_question(line)).id).second)
      line.source().fail("this id is used twice", "Keep each set in its own file");
    if (source != nullptr) *source = line.at("source").text();
  });
  if (questions.empty()) Source{file.name}.fail("it holds no question", kWriteAgain);
  return questions;
}

QuestionSet read_question_set(const fs::path& place) {
  const fs::path file = fs::is_directory(place) ? place / kQuestionsFile : place;
  if (!fs::exists(file))
    Source{place}.fail("there is no set of questions here",
                       "Name the --out of `rulenav questions`");
  QuestionSet set{file.parent_path()};
  set.questions = read_questions(read_text(file), &set.source);
  return set;
}

}  // namespace rulenav
