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

/// From a list of two nodes each.
std::vector<LinkId> read_links(const JsonValue& list, const Graph& graph) {
  std::vector<LinkId> links;
  for (const JsonValue& pair : list.items()) {
    const std::vector<JsonValue> ends = pair.items();
    if (ends.size() != 2) list.source().fail("a link has two nodes", R"(Write ["from", "to"])");
    const auto end = [&](int i) { return graph.nodes().require(ends[i].id(), list.source()); };
    links.push_back(graph.require_link(end(0), end(1), list.source()));
  }
  if (links.empty()) list.source().fail(list.key() + " is empty", "List one link or more");
  return links;
}

void read_crossing(const JsonValue& line, const Graph& graph, Regulation& regulation) {
  const Source& source = line.source();
  std::set<NodeId> within;
  for (const JsonValue& name : line.at("within").items())
    within.insert(graph.nodes().require(name.id(), source));
  regulation.within.assign(within.begin(), within.end());
  regulation.approaches = read_links(line.at("entries"), graph);
  regulation.links = read_links(line.at("exits"), graph);
  const auto crosses = [&](LinkId id, bool inwards) {
    return within.contains(graph.link(id).to) == inwards &&
           within.contains(graph.link(id).from) != inwards;
  };
  if (!std::ranges::all_of(regulation.approaches, std::bind_back(crosses, true)) ||
      !std::ranges::all_of(regulation.links, std::bind_back(crosses, false)))
    source.fail("an entry or an exit does not fit `within`", "Entries lead into it, and exits out");
}

/// What it forbids, from a line of either file.
Regulation read_scope(const JsonValue& line, const Graph& graph, const Category& category,
                      NodeId node) {
  const Source& source = line.source();
  Regulation regulation{category.name, Extent::kTurn, node};
  if (const auto codes = line.find("action_node")) {
    for (const JsonValue& code : codes->items())
      regulation.action_codes.push_back(static_cast<int>(code.integer()));
  }
  if (category.closes_link || !regulation.action_codes.empty()) {
    regulation.extent = Extent::kLink;
    regulation.links = links_of(graph, node, read_exits(line.at("closes"), graph, node));
    return regulation;
  }
  const NodeId from = graph.nodes().require(line.at("from").id(), source);
  regulation.approaches = {graph.require_link(from, node, source)};
  if (const auto bans = line.find("bans"))
    regulation.links = links_of(graph, node, read_exits(*bans, graph, node));
  if (const auto after = line.find("after")) regulation.after = read_trail(*after, graph, from);
  return regulation;
}

double read_within(const JsonValue& value, double low, double high) {
  if (!(value.number() >= low && value.number() <= high))
    value.source().fail(value.key() + " is out of range", formatted("Give {} to {}", low, high));
  return value.number();
}

void read_pose(const JsonValue& line, const Graph& graph, Sign& sign) {
  stand_by_road(sign, graph, heading_addressed(sign, graph));
  if (const auto position = line.find("position")) {
    sign.position = {position->at("lat").number(), position->at("lng").number()};
  }
  if (const auto height = line.find("height")) sign.height = height->number();
  if (const auto facing = line.find("facing")) sign.facing = Heading(facing->number());
  if (const auto scale = line.find("scale")) sign.scale = read_within(*scale, 0.1, 10);
  if (const auto arm = line.find("arm")) sign.arm = read_within(*arm, -30, 30);
  if (const auto mount = line.find("mount"))
    sign.mount = parse_named<Mount>(mount->text(), line.source());
  if (const auto reader = line.find("read_from"))
    sign.read_from = graph.nodes().require(reader->id(), line.source());
  if (const auto pinned = line.find("pinned")) sign.pinned = pinned->boolean();
}

/// What a line of either file begins with.
Sign read_subject(const JsonValue& line, const Graph& graph, const Catalogue& catalogue) {
  line.check_format_up_to(kStreetsFormatVersion);
  const std::string name = line.at("category").text();
  const Category* category = catalogue.find(name);
  if (category == nullptr)
    line.source().fail("unknown category " + excerpt(name), "`rulenav rules` lists them");
  const auto design = line.find("design");
  Sign sign{.category = category->name,
            .design = design ? design->id() : category->designs.front().id,
            .node = graph.nodes().require(line.at("node").id(), line.source())};
  if (!std::ranges::contains(category->designs, sign.design, &Design::id)) {
    line.source().fail(formatted("{} is no design of {}", excerpt(sign.design), category->name),
                       "Leave it out, or choose one that `rulenav rules` lists");
  }
  return sign;
}

Regulation read_regulation(const JsonValue& line, const Graph& graph, const Catalogue& catalogue) {
  const Sign subject = read_subject(line, graph, catalogue);
  const Category& category = *catalogue.find(subject.category);
  Regulation regulation{category.name, Extent::kTurn, subject.node};
  const auto street = line.find("street");
  const auto ring = line.find("ring");
  if ((street || ring) && (!category.closes_link || (street && street->items().empty())))
    line.source().fail("this is no one-way street", "Give no-entry, and one node or more");
  if (street) {
    regulation.extent = Extent::kStreet;
    for (NodeId from = subject.node; const JsonValue& name : street->items()) {
      const NodeId to = graph.nodes().require(name.id(), line.source());
      regulation.links.push_back(graph.require_link(std::exchange(from, to), to, line.source()));
    }
  } else if (ring) {
    regulation.extent = Extent::kRoundabout;
    regulation.links = read_links(*ring, graph);
  } else if (line.find("within")) {
    read_crossing(line, graph, regulation);
  } else {
    regulation = read_scope(line, graph, category, subject.node);
  }
  regulation.id = line.at("id").integer();
  return regulation;
}

using RegulationsById = std::map<std::int64_t, std::shared_ptr<const Regulation>>;

/// Whom a sign addresses. That forbids nothing, so it may be left out.
void read_address(const JsonValue& line, const Graph& graph, Sign& sign) {
  if (const auto closes = line.find("closes")) sign.closes = read_exits(*closes, graph, sign.node);
  if (const auto from = line.find("from")) {
    sign.approach = graph.require_link(graph.nodes().require(from->id(), line.source()), sign.node,
                                       line.source());
  }
}

std::vector<std::string> exit_names(const Graph& graph, NodeId node, ExitSet exits) {
  std::vector<std::string> names;
  for (ExitIndex exit = 0; exit < graph.exits(node).size(); ++exit) {
    if (exits[exit]) names.push_back(graph.name(graph.exits(node)[exit].to));
  }
  return names;
}

Json link_names(const Graph& graph, std::span<const LinkId> links) {
  Json names = Json::array();
  for (const LinkId link : links)
    names.push_back(
        Json::array({graph.name(graph.link(link).from), graph.name(graph.link(link).to)}));
  return names;
}

void write_address(NodeId node, LinkId approach, ExitSet closes, const Graph& graph, Json& line) {
  if (approach) {
    line["from"] = graph.name(graph.link(approach).from);
  } else {
    line["closes"] = exit_names(graph, node, closes);
  }
}

void write_scope(const Regulation& regulation, const Graph& graph, Json& line) {
  if (regulation.extent == Extent::kStreet) {
    for (const LinkId link : regulation.links)
      line["street"].push_back(graph.name(graph.link(link).to));
  } else if (regulation.extent == Extent::kRoundabout) {
    line.update({{"format", kStreetsFormatVersion}, {"ring", link_names(graph, regulation.links)}});
  } else if (!regulation.within.empty()) {
    line.update({{"format", kStreetsFormatVersion},
                 {"entries", link_names(graph, regulation.approaches)},
                 {"exits", link_names(graph, regulation.links)}});
    for (const NodeId node : regulation.within) line["within"].push_back(graph.name(node));
  } else {
    const ExitSet exits = exits_among(graph, regulation.node, regulation.links);
    write_address(regulation.node, regulation.approach(), exits, graph, line);
    if (regulation.approach() && exits.any())
      line["bans"] = exit_names(graph, regulation.node, exits);
    for (const LinkId link : regulation.after)
      line["after"].push_back(graph.name(graph.link(link).from));
    if (!regulation.action_codes.empty()) line["action_node"] = regulation.action_codes;
  }
}

void write_pose(const Sign& sign, const Graph& graph, Json& line) {
  line["position"] = {{"lat", sign.position.lat}, {"lng", sign.position.lng}};
  line["height"] = sign.height;
  line["facing"] = plain_number(sign.facing.degrees());
  if (sign.scale != 1) line["scale"] = sign.scale;
  if (sign.mount != Mount::kPole) line["mount"] = name_of(sign.mount);
  if (sign.arm != 0) line["arm"] = sign.arm;
  if (sign.read_from) line["read_from"] = graph.name(sign.read_from);
}

std::set<std::string> forbidden_rows(const Rules& rules, const Graph& graph) {
  std::set<std::string> rows;
  for (const Rule& rule : rules.all()) {
    const Regulation& regulation = *rule.regulation;
    if (!regulation.after.empty()) continue;
    std::vector<std::string> origins;
    if (!rule.is_turn()) origins.emplace_back("*");
    for (const LinkId approach : regulation.approaches) {
      if (graph.link(approach).to == rule.node)
        origins.push_back(graph.name(graph.link(approach).from));
    }
    for (const std::string& to : exit_names(graph, rule.node, rule.forbidden)) {
      for (const std::string& from : origins)
        rows.insert(formatted("{}\t{}\t{}", from, graph.name(rule.node), to));
    }
  }
  return rows;
}

}  // namespace

std::vector<Sign> read_postings(const TextFile& file, const Graph& graph,
                                const Catalogue& catalogue) {
  std::vector<Sign> postings;
  if (trimmed(file.text).empty()) return postings;
  std::optional<RegulationsById> regulations;
  for_each_record(file, [&](const JsonValue& line) {
    Sign& sign = postings.emplace_back(read_subject(line, graph, catalogue));
    const auto id = line.find("regulation");
    if (id) {
      read_address(line, graph, sign);
    } else {
      // The line is its regulation too, and the sign stays where the user put it.
      sign = fixed_sign(graph, read_scope(line, graph, *catalogue.find(sign.category), sign.node),
                        sign.design);
    }
    read_pose(line, graph, sign);
    sign.pinned = sign.pinned || !id;
    if (!id || id->integer() == kNoRegulation) return;
    if (!regulations) {
      regulations.emplace();
      const TextFile beside = read_text(fs::path(file.name).replace_filename(kRegulationsFile));
      for (Regulation& each : read_regulations(beside, graph, catalogue)) {
        const std::int64_t own = each.id;
        regulations->emplace(own, std::make_shared<Regulation>(std::move(each)));
      }
    }
    if (!regulations->contains(id->integer())) {
      line.source().fail(formatted("{} has no regulation {}", kRegulationsFile, id->integer()),
                         "Name another, or 0 for none, or delete this sign too");
    }
    sign.regulation = regulations->at(id->integer());
  });
  return postings;
}

std::vector<Regulation> read_regulations(const TextFile& file, const Graph& graph,
                                         const Catalogue& catalogue) {
  std::vector<Regulation> all;
  std::set<std::int64_t> ids;
  for_each_record(file, [&](const JsonValue& line) {
    all.push_back(read_regulation(line, graph, catalogue));
    if (!ids.insert(all.back().id).second)
      line.source().fail(formatted("the id {} is taken", all.back().id), "Give it another");
  });
  return all;
}

std::string postings_text(const Rules& rules, const Graph& graph) {
  std::string text;
  for (const Sign& sign : rules.signs()) {
    const bool holds_its_regulation = sign.regulation && sign.regulation->id == kNoRegulation;
    Json line{{"format", holds_its_regulation ? kFormatVersion : kBenchmarkFormatVersion},
              {"node", graph.name(sign.node)},
              {"category", sign.category},
              {"design", sign.design}};
    if (holds_its_regulation) {
      write_scope(*sign.regulation, graph, line);
    } else {
      line["regulation"] = sign.regulation ? sign.regulation->id : kNoRegulation;
      write_address(sign.node, sign.approach, sign.closes, graph, line);
    }
    write_pose(sign, graph, line);
    if (sign.pinned && !holds_its_regulation) line["pinned"] = true;
    text += json_text(line) + '\n';
  }
  return text;
}

std::string regulations_text(const Rules& rules, const Graph& graph) {
  std::vector<Regulation> numbered;
  for (const SignedRegulation& each : regulations_of(rules.signs())) {
    if (each.regulation->id != kNoRegulation) numbered.push_back(*each.regulation);
  }
  std::ranges::sort(numbered, {}, &Regulation::id);
  return lines_text(numbered, graph);
}

std::string lines_text(std::span<const Regulation> regulations, const Graph& graph) {
  std::string text;
  for (const Regulation& regulation : regulations) {
    Json line{{"format", kBenchmarkFormatVersion},
              {"id", regulation.id},
              {"extent", name_of(regulation.extent)},
              {"node", graph.name(regulation.node)},
              {"category", regulation.category}};
    write_scope(regulation, graph, line);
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
