#include "rulenav/benchmark/suite.h"

#include <archive.h>
#include <embedded.h>

#include "rulenav/benchmark/benchmark_io.h"
#include "rulenav/core/hash.h"
#include "rulenav/rules/rules_io.h"
#include "rulenav/streets/graph_io.h"

namespace rulenav {
namespace {

/// Stands on both sides of a node's index. No stored text has it otherwise.
constexpr char kNodeMark = '~';

std::string decompressed(std::string_view bytes) {
  const std::unique_ptr<archive, decltype(&archive_read_free)> stream(archive_read_new(),
                                                                      archive_read_free);
  archive_read_support_filter_bzip2(stream.get());
  archive_read_support_format_raw(stream.get());
  archive_entry* entry = nullptr;
  archive_read_open_memory(stream.get(), bytes.data(), bytes.size());
  archive_read_next_header(stream.get(), &entry);
  std::string text;
  std::array<char, 1U << 16U> block{};
  for (la_ssize_t size = 0;
       (size = archive_read_data(stream.get(), block.data(), block.size())) > 0;)
    text.append(block.data(), size);
  return text;
}

Json stored_files_of(const Suite& suite) {
  const std::map<std::string_view, std::string_view> archives{
      {"town-v1", embedded::suites_town_v1_json_bz2()},
      {"touchdown-v1", embedded::suites_touchdown_v1_json_bz2()},
      {"map2seq-v1", embedded::suites_map2seq_v1_json_bz2()},
      {"cities-v1", embedded::suites_cities_v1_json_bz2()}};
  return parsed_json(decompressed(archives.at(suite.family()))).at(suite.name);
}

std::string with_names(std::string_view text, const Graph& graph) {
  std::string named;
  for (bool is_index = false; const auto part : std::views::split(text, kNodeMark)) {
    const std::string piece(part.begin(), part.end());
    named += std::exchange(is_index, !is_index) ? graph.name(NodeId(std::stoul(piece))) : piece;
  }
  return named;
}

Graph with_indices(const Graph& graph) {
  NodeList nodes;
  std::vector<Link> links;
  std::vector<Roadway> roadways;
  for (const NodeId id : graph.node_ids()) {
    Node node = graph.nodes()[id];
    node.name = formatted("{0}{1}{0}", kNodeMark, id.index());
    nodes.add(std::move(node));
    links.append_range(graph.exits(id));
  }
  for (std::size_t link = 0; graph.has_roadways() && link < graph.link_count(); ++link)
    roadways.push_back(graph.roadway(LinkId(link)));
  Graph renamed(std::move(nodes), std::move(links));
  renamed.set_roadways(std::move(roadways));
  return renamed;
}

void require_parts(const Suite& suite, const Json& checksums) {
  for (const auto& [part, checksum] : checksums.items()) {
    if (suite.checksums.at(part) == checksum) continue;
    throw Error(formatted("these are not the {} of {}", part, suite.name),
                "Give the files as they were published, or leave them out to download them");
  }
}

std::string checksum_of_streets(const Graph& graph) {
  return fingerprint_of({nodes_text(graph), links_text(graph)});
}

}  // namespace

std::span<const Suite> all_suites() {
  static const auto kSuites = [] {
    std::vector<Suite> suites;
    for (const Json& each : parsed_json(embedded::suites_suites_json())) {
      suites.emplace_back(each.at("name"), each.at("summary"), each.value("data_set", ""),
                          each.value("extract", ""), each.at("settings"),
                          each.at("pictures_version"),
                          each.at("mini").get<std::vector<std::string>>(), each.at("checksums"));
    }
    return suites;
  }();
  return kSuites;
}

const Suite* find_suite(std::string_view name) {
  const auto suite = std::ranges::find(all_suites(), name, &Suite::name);
  return suite != all_suites().end() ? &*suite : nullptr;
}

Json checksums_of(const Benchmark& benchmark, std::optional<int> level) {
  const Graph& graph = benchmark.graph;
  const std::string world = formatted("{} {} {} {} {} {}", benchmark.origin, benchmark.seed,
                                      name_of(benchmark.traveller), name_of(benchmark.siting),
                                      name_of(benchmark.traffic_side), name_of(benchmark.u_turns));
  Json checksums{{"streets", checksum_of_streets(graph)},
                 {"episodes", fingerprint_of({episodes_text(benchmark.episodes, graph)})},
                 {"landmarks", fingerprint_of({pois_text(benchmark.pois)})},
                 {"catalogue", fingerprint_of({benchmark.catalogue.to_text()})},
                 {"world", fingerprint_of({world, roadways_text(graph)})}};
  for (const int each : std::views::keys(benchmark.levels)) {
    if (level.value_or(each) != each) continue;
    const Rules rules = benchmark.rules(each);
    checksums[formatted("level-{}", each)] =
        fingerprint_of({postings_text(rules, graph), regulations_text(rules, graph)});
  }
  return checksums;
}

Benchmark thaw(const Suite& suite, const std::optional<Benchmark>& given, bool mini) {
  const ScratchFolder scratch;
  const fs::path& folder = scratch.path();
  if (given) {
    require_parts(suite, {{"streets", checksum_of_streets(given->graph)}});
    write_graph(given->graph, folder / "graph");
  }
  if (given && !suite.data_set.empty()) {
    const Json all = checksums_of(*given);
    require_parts(suite, {{"episodes", all["episodes"]}, {"landmarks", all["landmarks"]}});
    write_atomically(folder / "episodes.jsonl", episodes_text(given->episodes, given->graph));
    write_atomically(folder / "pois.jsonl", pois_text(given->pois));
  }
  const Json files = stored_files_of(suite);
  for (const auto& [name, stored] : files.items()) {
    const auto& text = stored.get_ref<const std::string&>();
    write_atomically(folder / name, given ? with_names(text, given->graph) : text);
  }
  Benchmark benchmark = read_benchmark(folder);
  require_parts(suite, checksums_of(benchmark));
  benchmark.folder.clear();
  benchmark.suite = suite.name;
  std::erase_if(benchmark.episodes, [&](const Episode& episode) {
    return mini && !std::ranges::contains(suite.mini, episode.id);
  });
  return benchmark;
}

Json freeze(const Benchmark& benchmark, std::span<const std::string> given) {
  const ScratchFolder scratch;
  Benchmark indexed = benchmark;
  if (!given.empty()) indexed.graph = with_indices(benchmark.graph);
  write_benchmark(indexed, scratch.path());
  std::map<std::string, std::string> files;
  for (const fs::directory_entry& file : fs::recursive_directory_iterator(scratch.path())) {
    const std::string name = file.path().lexically_relative(scratch.path());
    if (file.is_regular_file() && !name.contains(".rulenav") && !name.ends_with("forbidden.tsv") &&
        !std::ranges::contains(given, name))
      files[name] = read_text(file).text;
  }
  return files;
}

}  // namespace rulenav
