#include "rulenav/rules/rules_io.h"

#include <algorithm>
#include <format>
#include <nlohmann/json.hpp>
#include <set>

#include "rulenav/core/table.h"
#include "rulenav/core/version.h"

namespace rulenav {
namespace {

ExitSet read_exits(const JsonValue& list, const Graph& graph, NodeId node) {
  ExitSet exits;
  for (const JsonValue& to : list.items()) {
    const NodeId end = graph.nodes().require(to.id(), list.source());
    exits.set(graph.exit_index(graph.require_link(node, end, list.source())));
  }
  return exits;
}

/// The links that lead through the listed nodes to `end`.
std::vector<LinkId> read_trail(const JsonValue& list, const Graph& graph, NodeId end) {
  const std::vector<JsonValue> names = list.items();
  if (names.size() > kMaxTrailLinks)
    list.source().fail(std::format("`after` has over {} nodes", kMaxTrailLinks), "Shorten it");
  std::vector<LinkId> links;
  for (const JsonValue& name : names | std::views::reverse) {
    const NodeId from = graph.nodes().require(name.id(), list.source());
    links.push_back(graph.require_link(from, std::exchange(end, from), list.source()));
  }
  std::ranges::reverse(links);
  return links;
}

void read_scope(const JsonValue& line, const Graph& graph, const Category& category,
                Posting& posting) {
  const Source& source = line.source();
  if (const auto codes = line.find("action_node")) {
    for (const JsonValue& code : codes->items()) {
      posting.action_codes.push_back(static_cast<int>(code.integer()));
    }
  }
  if (category.closes_link || !posting.action_codes.empty()) {
    posting.closes = read_exits(line.at("closes"), graph, posting.node);
  } else {
    const NodeId from = graph.nodes().require(line.at("from").id(), source);
    posting.approach = graph.require_link(from, posting.node, source);
    if (const auto bans = line.find("bans")) posting.bans = read_exits(*bans, graph, posting.node);
    if (const auto after = line.find("after")) posting.after = read_trail(*after, graph, from);
  }
}

void read_pose(const JsonValue& line, const Graph& graph, Posting& posting) {
  Heading ahead = graph.nodes()[posting.node].yaw;
  if (posting.approach) ahead = graph.link(posting.approach).heading;
  for (ExitIndex exit = 0; exit < graph.exits(posting.node).size(); ++exit) {
    if (posting.closes[exit]) ahead = graph.exits(posting.node)[exit].heading;
  }
  stand_by_road(posting, graph, ahead);
  if (const auto position = line.find("position")) {
    posting.position = {position->at("lat").number(), position->at("lng").number()};
  }
  if (const auto height = line.find("height")) posting.height = height->number();
  if (const auto facing = line.find("facing")) posting.facing = Heading(facing->number());
}

Posting read_posting(const JsonValue& line, const Graph& graph, const Catalogue& catalogue) {
  line.check_format();
  const std::string name = line.at("category").text();
  const Category* category = catalogue.find(name);
  if (category == nullptr) {
    line.source().fail("unknown category " + excerpt(name), "`rulenav rules` lists them");
  }
  const auto design = line.find("design");
  Posting posting{.category = category->name,
                  .design = design ? design->id() : category->designs.front().id,
                  .node = graph.nodes().require(line.at("node").id(), line.source())};
  if (!std::ranges::contains(category->designs, posting.design, &Design::id)) {
    line.source().fail(
        std::format("{} is no design of {}", excerpt(posting.design), category->name),
        "Leave it out, or choose one that `rulenav rules` lists");
  }
  read_scope(line, graph, *category, posting);
  read_pose(line, graph, posting);
  return posting;
}

std::vector<std::string> exit_names(const Graph& graph, NodeId node, ExitSet exits) {
  std::vector<std::string> names;
  for (ExitIndex exit = 0; exit < graph.exits(node).size(); ++exit) {
    if (exits[exit]) names.push_back(graph.name(graph.exits(node)[exit].to));
  }
  return names;
}

std::set<std::string> forbidden_rows(const Rules& rules, const Graph& graph) {
  std::set<std::string> rows;
  for (const Rule& rule : rules.all()) {
    const Posting& posting = rule.posting;
    if (!posting.after.empty()) continue;
    const std::string from = posting.approach ? graph.name(graph.link(posting.approach).from) : "*";
    for (const std::string& to : exit_names(graph, posting.node, rule.forbidden)) {
      rows.insert(std::format("{}\t{}\t{}", from, graph.name(posting.node), to));
    }
  }
  return rows;
}

}  // namespace

std::vector<Posting> read_postings(const TextFile& file, const Graph& graph,
                                   const Catalogue& catalogue) {
  std::vector<Posting> postings;
  if (trimmed(file.text).empty()) return postings;
  for_each_record(file, [&](const JsonValue& line) {
    postings.push_back(read_posting(line, graph, catalogue));
  });
  return postings;
}

std::string postings_text(const Rules& rules, const Graph& graph) {
  std::string text;
  for (const Rule& rule : rules.all()) {
    const Posting& posting = rule.posting;
    Json line{{"format", kFormatVersion},
              {"node", graph.name(posting.node)},
              {"category", posting.category},
              {"design", posting.design}};
    if (posting.approach) {
      line["from"] = graph.name(graph.link(posting.approach).from);
    } else {
      line["closes"] = exit_names(graph, posting.node, posting.closes);
    }
    if (posting.bans.any()) line["bans"] = exit_names(graph, posting.node, posting.bans);
    for (const LinkId link : posting.after)
      line["after"].push_back(graph.name(graph.link(link).from));
    if (!posting.action_codes.empty()) line["action_node"] = posting.action_codes;
    line["position"] = {{"lat", posting.position.lat}, {"lng", posting.position.lng}};
    line["height"] = posting.height;
    line["facing"] = plain_number(posting.facing.degrees());
    text += line.dump() + '\n';
  }
  return text;
}

std::string forbidden_text(const Rules& rules, const Graph& graph) {
  std::string text = "from\tvia\tto\n";
  for (const std::string& row : forbidden_rows(rules, graph)) text += row + '\n';
  return text;
}

void check_forbidden(const TextFile& file, const Rules& rules, const Graph& graph) {
  constexpr std::string_view kRemedy =
      "Edit postings.jsonl only, then run `rulenav audit --recompile` to write this file anew";
  const std::set<std::string> expected = forbidden_rows(rules, graph);
  std::set<std::string> listed;
  const TableLayout layout{{{"from"}, {"via"}, {"to"}},
                           [&](std::string_view cell) { return bool(graph.nodes().find(cell)); }};
  for_each_row(file, layout, [&](const Row& row) {
    const std::string move = std::format("{}\t{}\t{}", canonical_id(row.text(0)),
                                         canonical_id(row.text(1)), canonical_id(row.text(2)));
    if (!expected.contains(move)) row.source().fail("no posting forbids this move", kRemedy);
    listed.insert(move);
  });
  if (listed.size() < expected.size()) {
    Source{file.name}.fail(std::format("it lacks {} of the moves that the postings forbid",
                                       expected.size() - listed.size()),
                           kRemedy);
  }
}

}  // namespace rulenav
