#pragma once

#include "rulenav/app/picture_options.h"
#include "rulenav/inject/injection.h"
#include "rulenav/inject/mpsi_models.h"

namespace rulenav::app {

enum class Synthesis : std::uint8_t { kComposite, kDiffusion };
constexpr Names<2> names_of(Synthesis) { return {"composite", "diffusion"}; }

struct InjectArguments {
  LevelArguments level;
  bool signs_only = false;
  bool overwrite = false;
  std::string road_model;
  std::string score_model;
  Synthesis synthesis = Synthesis::kComposite;
  DiffusionOptions diffusion;

  void bind(Command& command);
  /// Makes the models ready. The worker must outlive the result.
  InjectOptions options(Worker& worker) const;
};

/// Says what became of the signs.
void print_injection(const Injection& injection, const InjectOptions& options);

}  // namespace rulenav::app
