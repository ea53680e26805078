#include <print>

#include "rulenav/app/coordinates.h"
#include "rulenav/app/shared_options.h"
#include "rulenav/benchmark/road_map.h"
#include "rulenav/recording/router.h"

namespace rulenav::app {
namespace {

struct Dimension {
  const char* option;
  double osm::VehicleSize::* member;
  const char* unit;
  double most;
};

constexpr auto kDimensions =
    std::to_array<Dimension>({{"--height", &osm::VehicleSize::height, "metres", 10},
                              {"--width", &osm::VehicleSize::width, "metres", 10},
                              {"--length", &osm::VehicleSize::length, "metres", 100},
                              {"--weight", &osm::VehicleSize::weight, "tonnes", 500},
                              {"--axle-load", &osm::VehicleSize::axle_load, "tonnes", 50}});

struct RouteArguments {
  fs::path map;
  std::optional<LatLng> from;
  std::optional<LatLng> to;
  std::optional<Traveller> traveller;
  std::optional<UTurns> u_turns;
  std::vector<fs::path> signs;
  Inputs inputs;
  double risk = 0.5;
  RouteCost cost = RouteCost::kMetres;
  std::array<std::optional<double>, kDimensions.size()> dimensions;

  /// None unless some dimension is given.
  std::optional<osm::VehicleSize> size() const {
    std::optional<osm::VehicleSize> own;
    for (const auto& [dimension, value] : std::views::zip(kDimensions, dimensions)) {
      if (!value) continue;
      osm::VehicleSize more = own.value_or(osm::default_size(traveller.value_or(Traveller::kCar)));
      more.*dimension.member = *value;
      own = more;
    }
    return own;
  }
};

void print_route(const RouteArguments& arguments) {
  osm::RoadMap map = read_map_or_benchmark(arguments.map, arguments.traveller, arguments.size());
  // Moves are counted to compare with an agent, so it turns round where the agent may.
  const std::optional<UTurns> u_turns = arguments.cost == RouteCost::kMoves
                                            ? arguments.u_turns.value_or(map.u_turns)
                                            : arguments.u_turns;
  for (const fs::path& file : arguments.inputs.catalogues) map.catalogue.extend(read_text(file));
  const Router router(std::move(map), arguments.signs, arguments.risk, u_turns);
  for (const std::string& warning : router.warnings()) warn(warning);
  const std::string route =
      router.geojson(arguments.from.value(), arguments.to.value(), arguments.cost);
  const Json warnings = parsed_json(route)["warnings"];
  for (std::size_t i = router.warnings().size(); i < warnings.size(); ++i)
    warn(warnings[i].get<std::string>());
  std::print("{}", route);
}

}  // namespace

void add_route(Command& command) {
  auto& arguments = command.calls(print_route);
  command.path("MAP", arguments.map, "An OpenStreetMap extract, or a benchmark's folder")
      .required();
  bind_coordinates(command, "--from", arguments.from, "The start, as LAT,LNG").required();
  bind_coordinates(command, "--to", arguments.to, "The goal, as LAT,LNG").required();
  command.choice("--traveller", arguments.traveller,
                 "Whose streets and rules to take (default car)");
  command.paths("--signs", arguments.signs, "Heed these too: the signs.geojson of `watch`");
  command.number("--risk", arguments.risk, 0, 1, "Heed a sign that is at least so likely").rare();
  command
      .choice("--u-turns", arguments.u_turns,
              "Where one may turn round (default: junctions for a car or lorry, else anywhere)")
      .rare();
  command
      .choice("--shortest-in", arguments.cost, "What to have least of; legal-optimal counts moves")
      .rare();
  arguments.inputs.bind_catalogues(command);
  command.group("VEHICLE", [&] {
    for (auto [dimension, value] : std::views::zip(kDimensions, arguments.dimensions)) {
      command.number(dimension.option, value, 0, dimension.most,
                     formatted("In {} (default {} for a car, {} for a lorry)", dimension.unit,
                               osm::default_size(Traveller::kCar).*dimension.member,
                               osm::default_size(Traveller::kLorry).*dimension.member));
    }
  });
}

}  // namespace rulenav::app
