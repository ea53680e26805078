#include <nlohmann/json.hpp>
#include <print>

#include "cli/shared_options.h"

namespace rulenav::cli {
namespace {

struct Arguments {
  Inputs inputs;
  std::vector<std::string> words;
  std::optional<Traveller> restricting;
  bool json = false;
};

void print_category(const Category& category) {
  std::println("{}: {}", category.name, category.meaning);
  const auto binds = category.binds.names();
  std::println("  {}allows {}; binds {}", category.closes_link ? "closes a link, so " : "",
               joined(category.allows.names()), binds.empty() ? "no traveller" : joined(binds));
  for (const Design& design : category.designs) std::println("  {}  {}", design.id, design.look);
}

void run(const Arguments& arguments) {
  const Catalogue catalogue = arguments.inputs.read_catalogue();
  const std::string query = joined(arguments.words, " ");
  std::vector<const Category*> found = catalogue.search(query);
  std::erase_if(found, [&](const Category* category) {
    return arguments.restricting && !category->restricts(*arguments.restricting);
  });
  if (found.empty()) throw Error("no category matches " + excerpt(query), "Try fewer words");
  for (const Category* category : found) {
    if (arguments.json) {
      std::println("{}", to_json(*category).dump());
    } else {
      print_category(*category);
    }
  }
}

}  // namespace

void add_rules(CLI::App& program) {
  Command command(program, "rules", "List or search the sign catalogue");
  auto& arguments = command.arguments<Arguments>();
  command.texts("WORD", arguments.words, "Words of a name, meaning or look, or a CityNav id");
  command.choice("--restricting", arguments.restricting, "Only signs that restrict this traveller");
  command.flag("--json", arguments.json, "Print one JSON line a category");
  arguments.inputs.bind_catalogues(command);
  command.action([&] { run(arguments); });
}

}  // namespace rulenav::cli
