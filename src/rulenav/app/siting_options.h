#pragma once

#include "rulenav/app/command.h"
#include "rulenav/siting/siting.h"

namespace rulenav::app {

/// The options of every command that makes a benchmark.
struct SitingArguments {
  SitingOptions siting;
  UTurns u_turns = UTurns::kAnywhere;

  void bind(Command& command);
};

/// Says how the signs were sited.
void print_siting(const SitingAccount& account);

}  // namespace rulenav::app
