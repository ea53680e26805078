#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include <mutex>

#include "rulenav/app/shared_options.h"
#include "rulenav/eval/level_run.h"
#include "rulenav/inject/level_pictures.h"
#include "rulenav/sensors/visit.h"

namespace rulenav::python {

namespace nb = nanobind;
using namespace nb::literals;

using WithoutGil = nb::call_guard<nb::gil_scoped_release>;
using app::Keywords;
using Texts = std::vector<std::string>;

/// A read-only view of memory that C++ owns.
template <class T, std::size_t Dimensions = 1>
using View = nb::ndarray<nb::numpy, const T, nb::ndim<Dimensions>>;
using Rgb = nb::ndarray<const std::uint8_t, nb::shape<-1, -1, 3>, nb::c_contig, nb::device::cpu>;

/// A benchmark, and where it is stored.
struct OpenBenchmark {
  fs::path folder;
  Benchmark contents;
  /// By their options, so that several runs load a sight once, and read each view once.
  std::map<std::string, SightMaker> sights;
  std::mutex mutex;
};

struct OpenPictures {
  const Graph* graph;
  LevelPictures level;
};

/// A level, and how many threads may play it.
struct OpenLevel : LevelRun {
  using LevelRun::LevelRun;
  int threads = 0;
  std::shared_ptr<const OwnPlanner> planner;       ///< What its options point to.
  std::shared_ptr<const LandmarkSight> landmarks;  ///< None without a source.
  bool has_teacher = false;                        ///< Its labels then say so.
};

/// Sets the options that `bind` declares, and returns `threads`.
int set_options(const Texts& positional, const Keywords& keywords, const auto& bind) {
  app::Command command;
  bind(command);
  command.set(positional, keywords);
  return command.threads;
}

template <Named E>
E named(std::string_view text, const std::string& argument) {
  return parse_named<E>(text, {argument});
}

inline CameraVisit visit_of(const OpenLevel& level, std::size_t episode, const Rollout& rollout) {
  const Walk& walk = rollout.walk();
  return CameraVisit::at(walk.graph(), walk.state().node,
                         level.runner().options().conditions_of(level.episodes()[episode]),
                         walk.trace().path.size() - 1);
}

/// Each one's name, kind, degrees clockwise from ahead, and metres if they are known.
using LandmarkRows =
    std::vector<std::tuple<std::string, std::string, double, std::optional<double>>>;

inline LandmarkRows landmarks_of(const OpenLevel& level, std::size_t episode,
                                 const Rollout& rollout) {
  if (!level.landmarks || !level.landmarks->source())
    throw Error("this run has no source of landmarks", "Give landmark_source='pictures' or 'map'");
  const RunOptions& options = level.runner().options();
  const Heading ahead = rollout.walk().state().heading;
  LandmarkRows rows;
  for (const auto& [name, kind, heading, metres] : level.landmarks->landmarks(
           {options.level, options.conditions, visit_of(level, episode, rollout), ahead}))
    rows.emplace_back(name, kind, metres == 0 ? 0 : turn_between(ahead, heading), metres);
  return rows;
}

inline NodeId node_named(const Graph& graph, std::string_view name) {
  return graph.nodes().require(name, {"node"});
}

inline Heading heading_from(double degrees) {
  if (!std::isfinite(degrees)) throw Error("a heading is not a number", "Give it in degrees");
  return Heading(degrees);
}

std::vector<std::string> names_of_nodes(const Graph& graph, std::span<const NodeId> nodes);
std::map<std::string_view, double> by_name(const Scores& scores);

void bind_world(nb::module_& module);
void bind_pictures(nb::module_& module);
void bind_shield(nb::module_& module);
void bind_runs(nb::module_& module);
void bind_questions(nb::module_& module);
void bind_tables(nb::module_& module);
void bind_vector_env(nb::module_& module);

}  // namespace rulenav::python
