#include "rulenav/streets/town.h"

#include "rulenav/app/shared_options.h"

namespace rulenav::app {

void add_town(Command& command) {
  struct Arguments {
    TownOptions town;
    GraphDestination destination;
  };
  auto& arguments = command.arguments<Arguments>();
  arguments.destination.bind(command);
  command.number("--blocks", arguments.town.blocks, 1, 400, "Blocks along each side");
  command.seed(arguments.town.seed);
  command.action = [&] {
    arguments.destination.check();
    const Graph graph = generate_town(arguments.town);
    arguments.destination.write(graph);
  };
}

}  // namespace rulenav::app
