#include <print>

#include "rulenav/agents/llm_camera.h"
#include "rulenav/app/picture_options.h"
#include "rulenav/app/progress_bar.h"
#include "rulenav/benchmark/benchmark_io.h"
#include "rulenav/core/hash.h"
#include "rulenav/eval/provenance.h"
#include "rulenav/inject/view_export.h"
#include "rulenav/questions/candidates.h"

namespace rulenav::app {
namespace {

struct QuestionsArguments {
  fs::path benchmark;
  int level = 0;
  std::size_t count = 200;
  std::uint64_t seed = 0;
  fs::path out;
};

std::string source_of(const Benchmark& benchmark, const QuestionsArguments& arguments) {
  const Json about = benchmark_json(benchmark, {{"level", arguments.level}}, SIZE_MAX);
  const Json& suite = about["suite"];
  std::string source = suite.is_null()
                           ? formatted("data set {}, no suite", about["name"].get<std::string>())
                           : "suite " + suite["name"].get<std::string>();
  if (!suite.is_null() && !suite["departures"].empty())
    source += formatted(" (departing from it: {})",
                        joined(suite["departures"].get<std::vector<std::string>>(), "; "));
  source += formatted(", Level {}, seed {}, rendered by day, pictures version {}", arguments.level,
                      arguments.seed, about["pictures_version"].get<int>());
  return benchmark.credit().empty() ? source : formatted("{}. {}", source, benchmark.credit());
}

void run(const QuestionsArguments& arguments) {
  check_questions_destination(arguments.out);
  const Benchmark benchmark = read_benchmark(arguments.benchmark);
  const LevelPictures pictures(benchmark, arguments.benchmark, arguments.level, {});
  QuestionSet set{arguments.out, source_of(benchmark, arguments)};
  WantedViews wanted;
  for (auto& [question, views] : balanced(
           find_candidates(benchmark, arguments.level, kDefaultViewWidth, show_progress("places")),
           arguments.count, arguments.seed)) {
    for (const auto& [node, heading] : views) {
      question.images.push_back(formatted(
          "{}/{}", kQuestionsSplit, want_view(wanted, benchmark.graph, node, llm_camera(heading))));
    }
    // So that answers to one set are never scored against another.
    const std::string own = fingerprint_of({set.source, question.text, joined(question.images)});
    question.id = formatted("q{}-{:.6}", set.questions.size() + 1, own);
    set.questions.push_back(std::move(question));
  }
  if (set.questions.empty()) {
    throw Error("this level has no pair of a forbidden and a legal move to ask about",
                "Choose a higher level, or a larger benchmark");
  }
  if (set.questions.size() < arguments.count)
    warn(formatted("This level has only {} questions that are balanced.", set.questions.size()));
  const ExportedViews exported =
      export_views(pictures, wanted, arguments.out / kQuestionsSplit, show_progress("views"));
  fail_on_bad_panoramas(exported.problems, "no question is written");
  write_questions(set);
  std::println("Wrote {} questions with {} pictures to {}", set.questions.size(), exported.count,
               arguments.out.string());
}

}  // namespace

void add_questions(Command& command) {
  auto& arguments = command.calls<QuestionsArguments>(run);
  command.path("BENCH", arguments.benchmark, "A benchmark's folder").required();
  command.number("--level", arguments.level, 1, kLevels, "The level").required();
  command.number("--count", arguments.count, 1, 1e6, "How many questions");
  command.path("--out", arguments.out, "Folder to write; a job that was cut off resumes")
      .required();
  command.seed(arguments.seed);
}

}  // namespace rulenav::app
