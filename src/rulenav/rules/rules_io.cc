#include "rulenav/rules/rules_io.h"

#include <set>

#include "rulenav/core/table.h"
#include "rulenav/core/version.h"

namespace rulenav {
namespace {

constexpr std::int64_t kNoRegulation = 0;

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
    list.source().fail(formatted("`after` has over {} nodes", kMaxTrailLinks), "Shorten it");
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
    for (const JsonValue& code : codes->items())
      posting.action_codes.push_back(static_cast<int>(code.integer()));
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

double read_within(const JsonValue& value, double low, double high) {
  if (!(value.number() >= low && value.number() <= high))
    value.source().fail(value.key() + " is out of range", formatted("Give {} to {}", low, high));
  return value.number();
}

void read_pose(const JsonValue& line, const Graph& graph, Posting& posting) {
  stand_by_road(posting, graph, heading_addressed(posting, graph));
  if (const auto position = line.find("position")) {
    posting.position = {position->at("lat").number(), position->at("lng").number()};
  }
  if (const auto height = line.find("height")) posting.height = height->number();
  if (const auto facing = line.find("facing")) posting.facing = Heading(facing->number());
  if (const auto scale = line.find("scale")) posting.scale = read_within(*scale, 0.1, 10);
  if (const auto arm = line.find("arm")) posting.arm = read_within(*arm, -30, 30);
  if (const auto mount = line.find("mount"))
    posting.mount = parse_named<Mount>(mount->text(), line.source());
  if (const auto reader = line.find("read_from"))
    posting.read_from = graph.nodes().require(reader->id(), line.source());
  if (const auto pinned = line.find("pinned")) posting.pinned = pinned->boolean();
}

/// What a line of either file begins with.
Posting read_subject(const JsonValue& line, const Graph& graph, const Catalogue& catalogue) {
  line.check_format_up_to(kBenchmarkFormatVersion);
  const std::string name = line.at("category").text();
  const Category* category = catalogue.find(name);
  if (category == nullptr)
    line.source().fail("unknown category " + excerpt(name), "`rulenav rules` lists them");
  const auto design = line.find("design");
  Posting posting{.category = category->name,
                  .design = design ? design->id() : category->designs.front().id,
                  .node = graph.nodes().require(line.at("node").id(), line.source())};
  if (!std::ranges::contains(category->designs, posting.design, &Design::id)) {
    line.source().fail(formatted("{} is no design of {}", excerpt(posting.design), category->name),
                       "Leave it out, or choose one that `rulenav rules` lists");
  }
  return posting;
}

Regulation read_regulation(const JsonValue& line, const Graph& graph, const Catalogue& catalogue) {
  Regulation regulation{line.at("id").integer(), read_subject(line, graph, catalogue)};
  Posting& scope = regulation.scope;
  const Category& category = *catalogue.find(scope.category);
  if (const auto street = line.find("street")) {
    if (!category.closes_link || street->items().empty())
      line.source().fail("this is no one-way street", "Give no-entry, and one node or more");
    for (NodeId from = scope.node; const JsonValue& name : street->items()) {
      const NodeId to = graph.nodes().require(name.id(), line.source());
      regulation.street.push_back(graph.require_link(std::exchange(from, to), to, line.source()));
    }
    scope.closes.set(graph.exit_index(regulation.street.front()));
  } else {
    read_scope(line, graph, category, scope);
  }
  stand_by_road(scope, graph, heading_addressed(scope, graph));
  return regulation;
}

using RegulationsById = std::map<std::int64_t, std::shared_ptr<const Regulation>>;

RegulationsById read_regulations(const fs::path& file, const Graph& graph,
                                 const Catalogue& catalogue) {
  RegulationsById all;
  for_each_record(read_text(file), [&](const JsonValue& line) {
    auto regulation = std::make_shared<Regulation>(read_regulation(line, graph, catalogue));
    if (!all.try_emplace(regulation->id, regulation).second)
      line.source().fail(formatted("the id {} is taken", regulation->id), "Give it another");
  });
  return all;
}

/// Whom a sited sign addresses. That forbids nothing, so it may be left out.
void read_address(const JsonValue& line, const Graph& graph, Posting& posting) {
  if (const auto closes = line.find("closes"))
    posting.closes = read_exits(*closes, graph, posting.node);
  if (const auto from = line.find("from")) {
    posting.approach = graph.require_link(graph.nodes().require(from->id(), line.source()),
                                          posting.node, line.source());
  }
}

std::vector<std::string> exit_names(const Graph& graph, NodeId node, ExitSet exits) {
  std::vector<std::string> names;
  for (ExitIndex exit = 0; exit < graph.exits(node).size(); ++exit) {
    if (exits[exit]) names.push_back(graph.name(graph.exits(node)[exit].to));
  }
  return names;
}

void write_scope(const Posting& posting, const Graph& graph, Json& line) {
  if (posting.approach) {
    line["from"] = graph.name(graph.link(posting.approach).from);
  } else {
    line["closes"] = exit_names(graph, posting.node, posting.closes);
  }
  if (posting.bans.any()) line["bans"] = exit_names(graph, posting.node, posting.bans);
  for (const LinkId link : posting.after)
    line["after"].push_back(graph.name(graph.link(link).from));
  if (!posting.action_codes.empty()) line["action_node"] = posting.action_codes;
}

void write_pose(const Posting& posting, const Graph& graph, Json& line) {
  line["position"] = {{"lat", posting.position.lat}, {"lng", posting.position.lng}};
  line["height"] = posting.height;
  line["facing"] = plain_number(posting.facing.degrees());
  if (posting.scale != 1) line["scale"] = posting.scale;
  if (posting.mount != Mount::kPole) line["mount"] = name_of(posting.mount);
  if (posting.arm != 0) line["arm"] = posting.arm;
  if (posting.read_from) line["read_from"] = graph.name(posting.read_from);
  if (posting.pinned) line["pinned"] = true;
}

std::set<std::string> forbidden_rows(const Rules& rules, const Graph& graph) {
  std::set<std::string> rows;
  for (const Rule& rule : rules.all()) {
    const Posting& posting = rule.posting;
    if (!posting.after.empty()) continue;
    const std::string from = posting.approach ? graph.name(graph.link(posting.approach).from) : "*";
    for (const std::string& to : exit_names(graph, posting.node, rule.forbidden)) {
      rows.insert(formatted("{}\t{}\t{}", from, graph.name(posting.node), to));
    }
  }
  return rows;
}

}  // namespace

std::vector<Posting> read_postings(const TextFile& file, const Graph& graph,
                                   const Catalogue& catalogue) {
  std::vector<Posting> postings;
  if (trimmed(file.text).empty()) return postings;
  std::optional<RegulationsById> regulations;
  for_each_record(file, [&](const JsonValue& line) {
    Posting& posting = postings.emplace_back(read_subject(line, graph, catalogue));
    const auto id = line.find("regulation");
    posting.sited = id.has_value();
    if (!id) {
      read_scope(line, graph, *catalogue.find(posting.category), posting);
    } else {
      read_address(line, graph, posting);
    }
    read_pose(line, graph, posting);
    if (!id || id->integer() == kNoRegulation) return;
    if (!regulations) {
      regulations = read_regulations(fs::path(file.name).replace_filename(kRegulationsFile), graph,
                                     catalogue);
    }
    if (!regulations->contains(id->integer())) {
      line.source().fail(formatted("{} has no regulation {}", kRegulationsFile, id->integer()),
                         "Name another, or 0 for none, or delete this sign too");
    }
    posting.regulation = regulations->at(id->integer());
  });
  return postings;
}

std::string postings_text(const Rules& rules, const Graph& graph) {
  std::string text;
  for (const Posting& posting : rules.signs()) {
    Json line{{"format", posting.sited ? kBenchmarkFormatVersion : kFormatVersion},
              {"node", graph.name(posting.node)},
              {"category", posting.category},
              {"design", posting.design}};
    if (posting.sited)
      line["regulation"] = posting.regulation ? posting.regulation->id : kNoRegulation;
    write_scope(posting, graph, line);
    write_pose(posting, graph, line);
    text += json_text(line) + '\n';
  }
  return text;
}

std::string regulations_text(const Rules& rules, const Graph& graph) {
  std::map<std::int64_t, const Regulation*> by_id;
  for (const Posting& sign : rules.signs()) {
    if (sign.regulation) by_id[sign.regulation->id] = sign.regulation.get();
  }
  std::string text;
  for (const auto& [id, regulation] : by_id) {
    Json line{{"format", kBenchmarkFormatVersion},
              {"id", id},
              {"extent", name_of(regulation->extent())},
              {"node", graph.name(regulation->scope.node)},
              {"category", regulation->scope.category}};
    if (regulation->street.empty()) write_scope(regulation->scope, graph, line);
    for (const LinkId link : regulation->street)
      line["street"].push_back(graph.name(graph.link(link).to));
    text += json_text(line) + '\n';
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
      "It is derived from the level's other files. Edit those, then run `rulenav audit "
      "--recompile`";
  const std::set<std::string> expected = forbidden_rows(rules, graph);
  std::set<std::string> listed;
  const TableLayout layout{{{"from"}, {"via"}, {"to"}},
                           [&](std::string_view cell) { return bool(graph.nodes().find(cell)); }};
  for_each_row(file, layout, [&](const Row& row) {
    const std::string move = formatted("{}\t{}\t{}", canonical_id(row.text(0)),
                                       canonical_id(row.text(1)), canonical_id(row.text(2)));
    if (!expected.contains(move)) row.source().fail("no posting forbids this move", kRemedy);
    listed.insert(move);
  });
  if (listed.size() < expected.size()) {
    Source{file.name}.fail(formatted("it lacks {} of the moves that the postings forbid",
                                     expected.size() - listed.size()),
                           kRemedy);
  }
}

}  // namespace rulenav
