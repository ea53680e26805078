#include <print>

#include "rulenav/app/progress_bar.h"
#include "rulenav/app/shared_options.h"
#include "rulenav/core/ownership.h"
#include "rulenav/questions/answering.h"

namespace rulenav::app {
namespace {

struct AnswerArguments {
  fs::path folder;
  fs::path answers;
  fs::path out;
  fs::path score;
  LlmArguments llm;
  fs::path reader;
  bool no_cache = false;
};

struct Answered {
  std::string by;
  std::vector<GivenAnswer> answers;
};

std::vector<GivenAnswer> ask_all(const QuestionSet& set,
                                 const std::function<GivenAnswer(const MoveQuestion&)>& ask) {
  std::vector<GivenAnswer> answers(set.questions.size());
  parallel_for(
      answers.size(), [&](std::size_t i) { answers[i] = ask(set.questions[i]); },
      show_progress("questions"));
  return answers;
}

Answered by_a_model(const QuestionSet& set, LlmOptions options) {
  name_served_model(options.chat, "smolvlm");
  const ResultCache cache(options.cache ? cache_folder() / "readings" : fs::path());
  const ChatClient client(options.chat, cache);
  Answered answered{client.model()};
  with_threads(options.requests, [&] {
    answered.answers = ask_all(
        set, [&](const MoveQuestion& each) { return answer_by_model(client, each, set.folder); });
  });
  return answered;
}

Answered by_the_shield(const QuestionSet& set, const fs::path& weights) {
  const Catalogue catalogue = Catalogue::built_in();
  const Perception perception(catalogue, set.questions.front().traveller,
                              {.weights = weights, .cache = false});
  return {"the shield, from the pictures and exact odometry",
          ask_all(set, [&](const MoveQuestion& each) {
            SignPipeline pipeline = perception.pipeline();
            pipeline.tracker.left_hand_traffic = each.traffic_side == TrafficSide::kLeft;
            return answer_by_shield(pipeline, each, set.folder);
          })};
}

void run(const AnswerArguments& arguments) {
  check_extension(arguments.out, {".jsonl"});
  check_extension(arguments.score, {".json"});
  const QuestionSet set = read_question_set(arguments.folder);
  for (const fs::path& file : {arguments.out, arguments.score}) {
    if (file.empty()) continue;
    check_replaceable(file);
    refuse_stranger(file, json_with({"by"}));
    refuse_to_overwrite(arguments.answers, file);
  }
  Answered answered;
  if (!arguments.answers.empty()) {
    answered = {arguments.answers.filename(),
                read_answers(read_text(arguments.answers), set.questions)};
  } else if (!arguments.llm.chat.url.empty()) {
    answered = by_a_model(set, arguments.llm.options(arguments.no_cache));
  } else {
    answered = by_the_shield(set, arguments.reader);
  }
  const auto& [by, answers] = answered;
  if (!arguments.out.empty()) write_output(arguments.out, answers_text(set.questions, answers, by));
  const Json score = score_answers(set, answers, by);
  if (!arguments.score.empty()) write_output(arguments.score, json_text(score, 2) + '\n');
  std::print("{}", score_text(score));
}

}  // namespace

void add_answer(Command& command) {
  auto& arguments = command.calls<AnswerArguments>(run);
  command.path("DIR", arguments.folder, "Folder made by `rulenav questions`").required();
  const Option& file = command.path("--answers", arguments.answers,
                                    "Score these: an id and an answer in each line of JSON or CSV");
  Option& url = arguments.llm.bind_server(command);
  url.excludes(file);
  for (Option& option : command.options) {
    if (option.name.starts_with("--llm-") && &option != &url) option.needs(url);
  }
  command.flag("--no-cache", arguments.no_cache, "Neither use nor keep a model's answers on disk")
      .rare();
  Option& reader =
      command.path("--reader", arguments.reader, "For the shield: a folder made by `./run train`")
          .rare();
  reader.excludes(file);
  reader.excludes(url);
  command.path("--out", arguments.out, "File to keep the answers in").excludes(file);
  command.path("--score", arguments.score, "File to keep the score in, as JSON");
}

}  // namespace rulenav::app
