#pragma once

#include <optional>

#include "rulenav/agents/llm.h"
#include "rulenav/app/command.h"
#include "rulenav/app/sight_options.h"
#include "rulenav/benchmark/benchmark.h"
#include "rulenav/eval/run.h"
#include "rulenav/inject/level_pictures.h"
#include "rulenav/net/datasets.h"
#include "rulenav/sim/episode_generator.h"

namespace rulenav::app {

/// A graph, its episodes and the catalogue.
struct Inputs {
  fs::path graph;
  fs::path episodes;
  std::vector<fs::path> catalogues;
  fs::path pois;

  Option& bind_graph(Command& command);
  Option& bind_episodes(Command& command);
  Option& bind_catalogues(Command& command);
  Option& bind_pois(Command& command);

  Catalogue read_catalogue() const;
  std::vector<fs::path> files() const;
  /// With Level 0 alone.
  Benchmark read() const;
};

struct GraphDestination {
  fs::path folder;
  bool overwrite = false;

  void bind(Command& command);
  /// Refuses to replace a graph unasked.
  void check() const;
  void write(const Graph& graph) const;
};

struct WalkArguments {
  WalkOptions walk;
  std::optional<Dialect> dialect;
  std::optional<StartHeading> start_heading;

  void bind(Command& command);
  /// The default dialect follows the protocol.
  WalkOptions options() const;
};

/// A language model's server, as the agent or to answer questions.
struct LlmArguments : LlmOptions {
  std::optional<int> max_tokens;

  /// Returns the option --llm-url.
  Option& bind_server(Command& command);
  LlmOptions options(bool no_cache) const;
};

/// All of a run's options but its level and shield.
struct RunArguments {
  fs::path benchmark;
  RunOptions run;
  WalkArguments walk;
  std::optional<Conditions> conditions;
  bool overwrite = false;
  bool has_own_policy = false;  ///< It stands for the agent, and may ask for landmarks.
  PictureSource pictures;
  SightArguments sight;
  fs::path known_rules;
  fs::path orar;
  fs::path landmark_weights;
  std::optional<LandmarkSource> landmark_source;
  LlmArguments llm;
  mutable std::shared_ptr<const Policy> policy;           ///< What `options` points to.
  mutable std::shared_ptr<const Rules> rules_of_the_map;  ///< Likewise.
  /// Made by `options` if the agent looks at the streets, or a source of landmarks is given.
  mutable std::shared_ptr<const LandmarkSight> landmark_sight;

  /// Returns the option --vlm-url.
  Option& bind(Command& command);
  void bind_planners(Command& command);
  /// Without --sight it is the oracle if the options are the oracle's, or a sign has no artwork.
  SightKind sight_for(const Benchmark& opened) const;
  /// Makes the agent's model ready.
  RunOptions options(const Benchmark& opened) const;
  /// Makes the sight's models ready. `opened` is the benchmark, and must outlive the result.
  SightMaker sight_maker(const Benchmark& opened) const;
};

struct OneRunArguments : RunArguments {
  std::optional<Shard> shard;

  void bind_one(Command& command);
  RunOptions options_of_one(const Benchmark& opened) const;
};

/// What reads single pictures, or a robot's views.
struct ReaderArguments {
  Traveller traveller = Traveller::kCar;
  SightArguments sight;
  Inputs inputs;

  void bind(Command& command);
};

/// A shield outside the simulator.
struct ShieldArguments : RunArguments {
  Traveller traveller = Traveller::kCar;
  UTurns u_turns = UTurns::kAnywhere;
  std::optional<double> risk;

  void bind_alone(Command& command);
};

struct EpisodeArguments {
  EpisodeOptions given;
  std::optional<int> min_moves;
  std::optional<int> max_moves;

  void bind(Command& command);
  /// One bound given alone takes the other along.
  EpisodeOptions options() const;
};

/// The categories that some words describe. Refuses words that find none.
struct CategorySearch {
  std::vector<std::string> words;
  std::optional<Traveller> restricting;

  void bind(Command& command);
  std::vector<const Category*> find(const Catalogue& catalogue) const;
};

void bind_downloads(Command& command, FetchOptions& options);
Option& bind_samples(Command& command, std::size_t& samples);

}  // namespace rulenav::app
