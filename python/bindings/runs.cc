#include "own_parts.h"
#include "rulenav/agents/teacher.h"
#include "rulenav/eval/level_run.h"
#include "rulenav/eval/merge.h"
#include "rulenav/eval/policy_view.h"
#include "rulenav/eval/snapshots.h"

namespace rulenav::python {
namespace {

/// Stands for a policy that lives in Python.
class CallersPolicy final : public Policy {
 public:
  CallersPolicy(std::string name, Texts labels, std::shared_ptr<const LandmarkSight> sight)
      : name_(std::move(name)), labels_(std::move(labels)), sight_(std::move(sight)) {
    if (sight_) labels_.append_range(sight_->privileges());
  }

  std::unique_ptr<Agent> agent_for(const AgentSetting& /*setting*/) const override {
    return nullptr;
  }
  void describe(Json& options, Json& inputs) const override {
    options["agent"] = name_;
    if (sight_) sight_->describe(options, inputs);
  }
  Texts privileges() const override { return labels_; }

 private:
  std::string name_;
  Texts labels_;
  std::shared_ptr<const LandmarkSight> sight_;
};

void open_level(OpenLevel* self, OpenBenchmark& open, const Keywords& keywords,
                const std::string& sight_key, const std::optional<std::string>& name, Texts labels,
                const std::optional<OwnPart>& reader, const std::optional<OwnPart>& planner,
                bool signs, bool teacher) {
  app::OneRunArguments arguments;
  const int threads = set_options({open.folder}, keywords,
                                  [&](app::Command& command) { arguments.bind_one(command); });
  arguments.has_own_policy = name.has_value();
  RunOptions options = arguments.options_of_one(open.contents);
  const auto own_planner =
      planner ? std::make_shared<OwnPlanner>(planner_maker(*planner)) : nullptr;
  options.planner = own_planner.get();
  if (reader) arguments.sight.given.own_reader = reader_maker(*reader);
  options.policy_reads_signs = signs;
  if (teacher) labels.emplace_back(kTeacherLabel);
  const auto callers =
      std::make_shared<CallersPolicy>(name.value_or(""), labels, arguments.landmark_sight);
  if (name) {
    options.policy = callers.get();
  } else {
    options.labels = labels;
  }
  const std::scoped_lock lock(open.mutex);
  // A reader of the caller's may have changed since its last run.
  if (!reader && !open.sights.contains(sight_key))
    open.sights[sight_key] = arguments.sight_maker(open.contents);
  new (self) OpenLevel(open.contents, options,
                       reader ? arguments.sight_maker(open.contents) : open.sights[sight_key]);
  self->threads =
      threads > 0 || options.policy == nullptr ? threads : options.policy->episodes_at_once();
  self->planner = own_planner;
  self->landmarks = arguments.landmark_sight;
  self->has_teacher = teacher;
}

/// One episode of a level.
struct OpenRollout {
  const OpenLevel* run;
  std::size_t index;
  Rollout rollout;
  std::shared_ptr<Agent> agent;    ///< None if Python supplies the actions.
  std::optional<Teacher> teacher;  ///< Made when it is first asked.
  /// Held for every use of the rollout.
  std::unique_ptr<std::mutex> mutex = std::make_unique<std::mutex>();

  const Graph& graph() const { return rollout.walk().graph(); }
  const State& state() const { return rollout.walk().state(); }
};

auto locked(auto use) {
  return [use](OpenRollout& play) {
    const auto lock = lock_without_deadlock(*play.mutex);
    return use(play);
  };
}

/// A finished episode, in a form that can cross between processes: its index, its line, and the
/// views that the line names.
using Record = std::tuple<std::size_t, std::string, std::map<std::string, std::string>>;

Record record_of(const OpenRollout& play) {
  if (!play.rollout.over()) throw Error("the episode is not over", "Stop it, or cut it short");
  const Outcome outcome = play.rollout.outcome();
  std::map<std::string, std::string> views;
  for (const Intervention& each : outcome.interventions) {
    if (each.saw) views[each.saw->view] = snapshot_text(*each.saw);
  }
  return {play.index, play.run->line_of(play.index, outcome), std::move(views)};
}

/// With no actions, each asks its own agent.
void advance_all(const std::vector<OpenRollout*>& plays, const std::optional<Texts>& actions) {
  std::vector<Action> chosen;
  for (const std::string& action : actions.value_or(Texts()))
    chosen.push_back(named<Action>(action, "the policy's action"));
  if (actions && chosen.size() != plays.size()) {
    throw Error(
        formatted("the policy gave {} actions for {} episodes", chosen.size(), plays.size()),
        "Return one for each");
  }
  for (std::size_t i = 0; i < plays.size(); ++i) {
    if (plays[i] == nullptr || (!actions && !plays[i]->agent))
      throw Error("an episode has no agent", "Give its action");
    const Dialect dialect = plays[i]->run->runner().options().walk.dialect;
    if (actions && !has_action(dialect, chosen[i]))
      throw Error("the touchdown dialect has no turn_around", "Choose the policy's own dialect");
  }
  // All threads lock them in this order.
  const std::set<OpenRollout*> distinct(plays.begin(), plays.end());
  if (distinct.size() < plays.size()) throw Error("an episode is listed twice", "List each once");
  std::vector<std::unique_lock<std::mutex>> locks;
  locks.reserve(distinct.size());
  for (const OpenRollout* play : distinct) locks.push_back(lock_without_deadlock(*play->mutex));
  const auto advance = [&](std::size_t i) {
    if (actions) {
      plays[i]->rollout.act(chosen[i]);
    } else {
      plays[i]->rollout.follow(*plays[i]->agent);
    }
  };
  with_threads(plays.size() > 1 ? plays.front()->run->threads : 0,
               [&] { parallel_for(plays.size(), advance); });
}

std::vector<double> exits_of(const OpenRollout& play) {
  std::vector<double> turns;
  for (const Link& link : play.graph().exits(play.state().node))
    turns.push_back(turn_between(play.state().heading, link.heading));
  return turns;
}

std::vector<float> policy_view(OpenRollout& play) {
  const bool signs = play.run->runner().options().policy_reads_signs;
  const PolicyView view =
      policy_view_of(play.rollout, signs ? &play.run->setting().catalogue : nullptr);
  return {std::from_range, std::bit_cast<std::array<float, sizeof view / sizeof(float)>>(view)};
}

std::string_view teacher_action(OpenRollout& play) {
  if (!play.run->has_teacher)
    throw Error("the teacher's action is ground truth", "Give teacher=True, which labels the run");
  const EpisodeRunner& runner = play.run->runner();
  const WalkOptions& walk = runner.options().walk;
  if (!play.teacher)
    play.teacher.emplace(play.graph(), runner.rules().mask(), play.run->episodes()[play.index],
                         walk.max_moves);
  return name_of(
      play.teacher->action(play.rollout.walk().trace().path, play.state(), walk.dialect));
}

void bind_play(nb::module_& module) {
  nb::class_<OpenRollout>(module, "Rollout", "One episode in progress, behind its shield.")
      .def_ro("index", &OpenRollout::index)
      .def_prop_ro("over", locked([](const OpenRollout& play) { return play.rollout.over(); }))
      .def_prop_ro("node", locked([](const OpenRollout& play) {
                     return play.graph().name(play.state().node);
                   }))
      .def_prop_ro("heading",
                   locked([](const OpenRollout& play) { return play.state().heading.degrees(); }))
      .def_prop_ro("moved", locked([](const OpenRollout& play) {
                     return static_cast<bool>(play.state().just_took);
                   }))
      .def_prop_ro("turn", locked([](const OpenRollout& play) {
                     return turn_between(play.rollout.previous().heading, play.state().heading);
                   }),
                   "Degrees clockwise, in the last action.")
      .def_prop_ro("exits", locked(exits_of), "Degrees clockwise from the way it faces.")
      .def_prop_ro("steps",
                   locked([](const OpenRollout& play) { return play.rollout.proposals().size(); }))
      .def_prop_ro("last_action", locked([](const OpenRollout& play) {
                     const auto proposals = play.rollout.proposals();
                     return proposals.empty() ? std::nullopt
                                              : std::optional(name_of(proposals.back().action));
                   }))
      .def_prop_ro("refusal",
                   locked([](const OpenRollout& play) { return play.rollout.refusal(); }))
      .def_prop_ro("visit", locked([](const OpenRollout& play) {
                     return visit_of(*play.run, play.index, play.rollout);
                   }))
      .def_prop_ro("path", locked([](const OpenRollout& play) {
                     return names_of_nodes(play.graph(), play.rollout.walk().trace().path);
                   }))
      .def(
          "act",
          [](OpenRollout& play, const std::string& action) { advance_all({&play}, Texts{action}); },
          "action"_a, WithoutGil())
      .def(
          "cut_short",
          [](OpenRollout& play) {
            const auto lock = lock_without_deadlock(*play.mutex);
            play.rollout.cut_short();
          },
          "Ends it where it stands.")
      .def("metrics", locked([](const OpenRollout& play) {
             return by_name(play.run->score(play.index, play.rollout.walk().trace()));
           }),
           WithoutGil())
      .def("landmarks", locked([](const OpenRollout& play) {
             return landmarks_of(*play.run, play.index, play.rollout);
           }),
           WithoutGil())
      .def("policy_view", locked(policy_view), WithoutGil())
      .def("teacher_action", locked(teacher_action), WithoutGil())
      .def("record", locked(record_of), WithoutGil());
  module.def("advance", advance_all, "rollouts"_a, "actions"_a.none(), WithoutGil());
}

RunIdentity identity_of(const OpenLevel& run, bool may_resume) {
  RunIdentity identity = run.identity();
  identity.may_resume = may_resume;
  return identity;
}

/// A run's folder, which is locked until it is closed.
class OpenFolder {
 public:
  OpenFolder(const OpenLevel& run, const fs::path& out, bool overwrite, bool may_resume)
      : run_(&run),
        folder_(std::make_unique<RunFolder>(out, identity_of(run, may_resume), overwrite)),
        missing_(folder_->resume(run.setting())) {}

  const std::vector<std::size_t>& missing() const { return missing_; }
  void add(const Record& record) const {
    const std::scoped_lock lock(mutex_);
    const auto& [index, line, views] = record;
    for (const auto& [view, text] : views) store_snapshot(opened().path(), view, text);
    opened().add(index, line);
  }
  void finish(const fs::path& benchmark) const {
    const std::scoped_lock lock(mutex_);
    opened().finish(run_->setting());
    if (run_->runner().options().shard.count > 1) note_benchmark(opened().path(), benchmark);
  }
  void close() {
    const std::scoped_lock lock(mutex_);
    folder_.reset();
  }

 private:
  RunFolder& opened() const {
    if (!folder_) throw Error("the run is closed", "Open it again");
    return *folder_;
  }

  const LevelRun* run_;
  std::unique_ptr<RunFolder> folder_;
  std::vector<std::size_t> missing_;
  mutable std::mutex mutex_;
};

}  // namespace

void bind_runs(nb::module_& module) {
  bind_play(module);
  module.attr("TEACHER_LABEL") = kTeacherLabel;
  module.attr("MAP_LANDMARKS_LABEL") = kMapLandmarksLabel;
  nb::class_<OpenLevel>(module, "Level")
      .def("__init__", open_level, "benchmark"_a, "options"_a, "sight_key"_a, "name"_a.none(),
           "labels"_a, "reader"_a.none(), "planner"_a.none(), "signs"_a, "teacher"_a,
           nb::keep_alive<1, 2>(), WithoutGil())
      .def_prop_ro("shield",
                   [](const OpenLevel& run) { return name_of(run.runner().options().shield); })
      .def_prop_ro("number", [](const OpenLevel& run) { return run.runner().options().level; })
      .def_prop_ro("sight",
                   [](const OpenLevel& run) { return name_of(run.runner().options().sight); })
      .def_prop_ro("conditions",
                   [](const OpenLevel& run) { return name_of(run.runner().options().conditions); })
      .def_prop_ro("labels", [](const OpenLevel& run) { return run.labels(); })
      .def_prop_ro("ids",
                   [](const OpenLevel& run) {
                     return run.episodes() | std::views::transform(&Episode::id) |
                            std::ranges::to<std::vector>();
                   })
      .def(
          "begin",
          [](const OpenLevel& run, std::size_t index) {
            if (index >= run.episodes().size())
              throw Error("there is no such episode", "Give an index into `episodes`");
            const Episode& episode = run.episodes()[index];
            return OpenRollout{&run, index, run.runner().begin(episode),
                               run.runner().agent_for(episode)};
          },
          "index"_a, nb::keep_alive<0, 1>(), WithoutGil());

  nb::class_<OpenFolder>(module, "Folder")
      .def(nb::init<const OpenLevel&, const fs::path&, bool, bool>(), "level"_a, "out"_a,
           "overwrite"_a, "may_resume"_a, nb::keep_alive<1, 2>(), WithoutGil())
      .def_prop_ro("missing", &OpenFolder::missing)
      .def("add", &OpenFolder::add, "record"_a, WithoutGil())
      .def("finish", &OpenFolder::finish, "benchmark"_a, WithoutGil())
      .def("close", &OpenFolder::close);
}

}  // namespace rulenav::python
