#include "cli/picture_options.h"

namespace rulenav::cli {

Option bind_packs(Command& command, std::vector<fs::path>& packs) {
  return command.paths("--artwork", packs, "Folders of sign faces to use before rulenav's own");
}

}  // namespace rulenav::cli
