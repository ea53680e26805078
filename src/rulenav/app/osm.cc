#include <print>

#include "rulenav/app/printing.h"
#include "rulenav/app/shared_options.h"
#include "rulenav/app/siting_options.h"
#include "rulenav/benchmark/benchmark_io.h"
#include "rulenav/benchmark/osm_import.h"
#include "rulenav/benchmark/solvability.h"
#include "rulenav/osm/match.h"
#include "rulenav/osm/osmium.h"
#include "rulenav/osm/regulations.h"
#include "rulenav/siting/map_rules.h"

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

/// Returns the rules that Level 1 leaves out.
std::vector<Regulation> regulate(Benchmark& benchmark, const osm::Extract& extract,
                                 const osm::RealRules& rules, const OsmArguments& arguments,
                                 Json& account) {
  lay_out_streets(benchmark, arguments.streets.siting);
  if (benchmark.siting == Siting::kFixed) return {};
  const bool is_surveyed = benchmark.siting == Siting::kSurveyed;
  const osm::Survey survey = is_surveyed ? osm::survey_of(extract) : osm::Survey();
  MapAccount own = regulate_for_drivers(benchmark, rules.closures, survey.signs);
  account["not_enforced"] = listed_rules(own, benchmark.graph);
  for (auto [restriction, entry] : std::views::zip(rules.restrictions, account["restrictions"])) {
    for (const osm::Sequence& way : restriction.sequences) {
      if (const auto reason = reason_for_leaving_out(own, benchmark.graph, way); !reason.empty())
        entry.update({{"enforced", false}, {"reason", reason}});
    }
  }
  if (is_surveyed) {
    account["unknown_sign_codes"] = survey.unknown_codes;
    account["surveyed"] = {{"standing", own.surveyed},
                           {"binding", own.binding},
                           {"left_out", survey.signs.size() - own.surveyed}};
    if (survey.signs.empty())
      warn(
          "The map records no restriction sign by a known code, so all are sited in the region's "
          "style.");
  }
  return std::move(own.listed);
}

void print_survey(const Json& account) {
  const auto count = [&](const char* key) { return account["surveyed"][key].get<std::size_t>(); };
  std::size_t unknown = 0;
  for (const Json& each : account["unknown_sign_codes"]) unknown += each.get<std::size_t>();
  std::println("{} signs stand where they were surveyed, and {} of them bind this traveller.",
               count("standing"), count("binding"));
  std::println(
      "{} fit none of the level's rules, and are left out. {} have a code that is unknown as a "
      "restriction.",
      count("left_out"), unknown);
}

void write_and_tell(Benchmark& benchmark, const Json& account, const OsmArguments& arguments) {
  const SitingAccount sited = site_signs(benchmark);
  const fs::path& out = arguments.out;
  write_benchmark(benchmark, out, json_text(account, 1) + '\n', arguments.inputs.files());
  print_audit(benchmark, audit(benchmark));
  print_siting(sited);
  if (account.contains("surveyed")) print_survey(account);
  const Json& relations = account["restrictions"];
  const auto enforced =
      std::ranges::count_if(relations, [](const Json& each) { return each["enforced"] == true; });
  std::println("\nOf {} turn restrictions, {} are enforced.", relations.size(), enforced);
  print_reasons(relations);
  std::println("{} other tags and objects are not used.", account["unused"].size());
  print_reasons(account["unused"]);
  if (account.contains("not_enforced") && !account["not_enforced"].empty()) {
    std::println("{} rules are left out of the level, to keep it fair.",
                 account["not_enforced"].size());
    print_reasons(account["not_enforced"]);
  }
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
  const EpisodeOptions options = arguments.episodes.options();
  osm::Import import = osm::import_map(extract, arguments.traveller, arguments.streets.u_turns);
  import.benchmark.seed = options.seed;
  Json account = account_of(import.rules);
  add_episodes(import, options,
               regulate(import.benchmark, extract, import.rules, arguments, account));
  write_and_tell(import.benchmark, account, arguments);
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
      if (!check_solvability(benchmark.graph, rules.mask(), episode).blocked.empty())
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
  const Catalogue& catalogue = benchmark.catalogue;
  benchmark.levels[1] = osm::fixed_signs(
      regulations_for(match.rules, graph, catalogue, arguments.traveller), graph, catalogue);

  Json account = account_of(match.rules);
  account["matched_links"] = std::ranges::count(match.matched, true);
  account["unmatched_links"] = Json::array();
  for (const auto& [link, reason] : match.unmatched) {
    account["unmatched_links"].push_back({{"from", graph.name(graph.link(link).from)},
                                          {"to", graph.name(graph.link(link).to)},
                                          {"reason", reason}});
  }
  account["routes"] = routes_on(match, benchmark);
  regulate(benchmark, extract, match.rules, arguments, account);
  write_and_tell(benchmark, account, arguments);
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
