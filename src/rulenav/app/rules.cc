#include <print>

#include "rulenav/app/shared_options.h"

namespace rulenav::app {
namespace {

void print_category(const Category& category) {
  std::println("{}: {}", category.name, category.meaning);
  const auto binds = category.binds.names();
  std::println("  {}allows {}; binds {}", category.closes_link ? "closes a link, so " : "",
               joined(category.allows.names()), binds.empty() ? "no traveller" : joined(binds));
  for (const Design& design : category.designs) std::println("  {}  {}", design.id, design.look);
}

}  // namespace

void add_rules(Command& command) {
  struct Arguments {
    Inputs inputs;
    CategorySearch search;
    bool json = false;
  };
  auto& arguments = command.arguments<Arguments>();
  arguments.search.bind(command);
  command.flag("--json", arguments.json, "Print one JSON line a category");
  arguments.inputs.bind_catalogues(command);
  command.action = [&] {
    const Catalogue catalogue = arguments.inputs.read_catalogue();
    for (const Category* category : arguments.search.find(catalogue)) {
      if (arguments.json) {
        std::println("{}", json_text(to_json(*category)));
      } else {
        print_category(*category);
      }
    }
  };
}

}  // namespace rulenav::app
