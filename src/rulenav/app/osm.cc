#include <print>

#include "rulenav/app/printing.h"
#include "rulenav/app/shared_options.h"
#include "rulenav/app/siting_options.h"
#include "rulenav/benchmark/benchmark_io.h"
#include "rulenav/benchmark/osm_import.h"
#include "rulenav/benchmark/solvability.h"
#include "rulenav/osm/match.h"
#include "rulenav/osm/osmium.h"
#include "rulenav/osm/signs.h"

namespace rulenav::app {
namespace {

struct OsmArguments {
  fs::path file;
  fs::path out;
  Traveller traveller = Traveller::kCar;
  EpisodeArguments episodes;
  Inputs inputs;
  SitingArguments streets;

  void bind(Command& command) {
    command.path("FILE", file, "An extract: .osm.pbf, .osm, .osm.gz, .osm.bz2, or Overpass's .json")
        .required();
    command.path("--out", out, "Folder to write; an earlier benchmark is replaced, if unedited")
        .required();
    command.choice("--traveller", traveller, "Whose streets and rules to take");
    streets.bind(command);
  }
};

void print_reasons(const Json& entries) {
  std::map<std::string, std::size_t> counts;
  for (const Json& entry : entries) {
    if (entry.contains("reason")) ++counts[entry["reason"]];
  }
  for (const auto& [reason, count] : counts) std::println("{:>7}  {}", count, reason);
}

SitingOptions siting_for(const osm::Extract& extract, const osm::RealRules& rules,
                         const OsmArguments& arguments, Json& account) {
  SitingOptions options = arguments.streets.siting;
  for (const osm::Closure& closure : rules.closures)
    options.wrong_way.push_back(closure.is_wrong_way());
  if (options.style != Siting::kSurveyed) return options;
  osm::Survey survey = osm::survey_of(extract);
  options.survey = std::move(survey.signs);
  account["unknown_sign_codes"] = survey.unknown_codes;
  if (options.survey.empty())
    warn(
        "The map records no restriction sign by a known code, so all are sited in the region's "
        "style.");
  return options;
}

void write_and_tell(Benchmark& benchmark, const SitingOptions& siting, const Json& account,
                    const OsmArguments& arguments) {
  const SitingAccount sited = site_signs(benchmark, siting);
  const fs::path& out = arguments.out;
  write_benchmark(benchmark, out, json_text(account, 1) + '\n', arguments.inputs.files());
  print_audit(benchmark, audit(benchmark));
  print_siting(benchmark, sited);
  if (account.contains("unknown_sign_codes")) {
    std::size_t unknown = 0;
    for (const Json& count : account["unknown_sign_codes"]) unknown += count.get<std::size_t>();
    std::println("{} more are by no street, and {} have a code that is unknown as a restriction.",
                 siting.survey.size() - sited.surveyed, unknown);
  }
  const Json& relations = account["restrictions"];
  const auto enforced =
      std::ranges::count_if(relations, [](const Json& each) { return each["enforced"] == true; });
  std::println("\nOf {} turn restrictions, {} are enforced.", relations.size(), enforced);
  print_reasons(relations);
  std::println("{} other tags and objects are not used.", account["unused"].size());
  print_reasons(account["unused"]);
  if (account.contains("unmatched_links")) {
    std::println("{} links of the graph match a street. {} more lie by one, and do not.",
                 account["matched_links"].get<std::size_t>(), account["unmatched_links"].size());
    print_reasons(account["unmatched_links"]);
    for (const auto& [extent, routes] : account["routes"].items()) {
      std::println("Of {} routes that lie {} on matched streets, {} break a rule.",
                   routes["count"].get<std::size_t>(), extent, routes["illegal"].size());
    }
  }
  std::println("\nWrote {}. Its {} lists each of these.", out.string(), kOsmAccountFile);
}

void import_osm(const OsmArguments& arguments) {
  check_benchmark_destination(arguments.out);
  const osm::Extract extract = osm::read_extract(arguments.file);
  osm::Import import = osm::import_map(extract, arguments.traveller, arguments.episodes.options(),
                                       arguments.streets.u_turns);
  Json account = account_of(import.rules);
  const SitingOptions siting = siting_for(extract, import.rules, arguments, account);
  write_and_tell(import.benchmark, siting, account, arguments);
}

Json routes_on(const osm::Match& match, const Benchmark& benchmark) {
  const Rules rules = benchmark.rules(1);
  Json routes;
  for (const auto& [extent, least_share] : {std::pair("partly", 0.0), std::pair("mostly", 0.5)}) {
    std::size_t count = 0;
    Json illegal = Json::array();
    for (const Episode& episode : benchmark.episodes) {
      double matched = 0;
      for (const auto [from, to] : episode.route | std::views::pairwise)
        matched += match.matched[benchmark.graph.find_link(from, to).index()] ? 1 : 0;
      if (matched <= least_share * static_cast<double>(episode.route.size() - 1)) continue;
      ++count;
      if (check_solvability(benchmark.graph, rules.mask(), episode).blocked_moves > 0)
        illegal.push_back(id_json(episode));
    }
    routes[extent] = {{"count", count}, {"illegal", illegal}};
  }
  return routes;
}

void match_osm(const OsmArguments& arguments) {
  check_benchmark_destination(arguments.out);
  Benchmark benchmark = arguments.inputs.read();
  const Graph& graph = benchmark.graph;
  const osm::Extract extract = osm::read_extract(arguments.file);
  const osm::Match match = osm::match_rules(extract, arguments.traveller, graph);
  benchmark.u_turns = arguments.streets.u_turns;
  benchmark.traveller = arguments.traveller;
  benchmark.origin = kOsmOrigin;
  benchmark.levels[1] = signs_for(match.rules, graph, benchmark.catalogue, arguments.traveller);

  Json account = account_of(match.rules);
  account["matched_links"] = std::ranges::count(match.matched, true);
  account["unmatched_links"] = Json::array();
  for (const auto& [link, reason] : match.unmatched) {
    account["unmatched_links"].push_back({{"from", graph.name(graph.link(link).from)},
                                          {"to", graph.name(graph.link(link).to)},
                                          {"reason", reason}});
  }
  account["routes"] = routes_on(match, benchmark);
  const SitingOptions siting = siting_for(extract, match.rules, arguments, account);
  write_and_tell(benchmark, siting, account, arguments);
}

}  // namespace

void add_import_osm(Command& command) {
  auto& arguments = command.calls(import_osm);
  arguments.bind(command);
  arguments.episodes.bind(command);
}

void add_match_osm(Command& command) {
  auto& arguments = command.calls(match_osm);
  arguments.bind(command);
  arguments.inputs.bind_graph(command).required();
  arguments.inputs.bind_episodes(command).required();
  arguments.inputs.bind_pois(command);
}

}  // namespace rulenav::app
