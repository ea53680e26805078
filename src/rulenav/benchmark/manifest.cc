#include "rulenav/benchmark/manifest.h"

#include "rulenav/sim/dialect.h"

namespace rulenav {
namespace {

Sign read_entry(const JsonValue& entry, const Graph& graph, const Catalogue& catalogue) {
  const Source& source = entry.source();
  Regulation regulation{.node = graph.nodes().require(entry.key(), source)};

  const std::string image = entry.at("rule_img").text();
  const std::string design(trimmed(image).substr(0, 5));
  const Category* category = catalogue.find_design(design);
  if (category == nullptr) {
    source.fail(formatted("rule_img {} does not begin with a known category id", excerpt(image)),
                "Begin it with five digits, 00000 to 00176, or add the id with --catalogue");
  }
  regulation.category = category->name;

  const std::size_t exits = graph.exits(regulation.node).size();
  ExitSet allowed;
  for (const JsonValue& item : entry.at("action_node").items()) {
    const std::int64_t code = item.integer();
    if (code < 0 || code > 4) {
      source.fail(formatted("{} is no action code", code),
                  "Use 1 forward, 2 left, 3 right, 4 U-turn, or 0 for no effect");
    }
    regulation.action_codes.push_back(static_cast<int>(code));
    if (code != 0 && exits > 0)
      allowed.set(exit_of_action_code(graph, regulation.node, regulation.action_codes.back()));
  }
  if (regulation.action_codes.empty()) regulation.action_codes = {0};
  if (allowed.any()) regulation.links = links_of(graph, regulation.node, ~allowed);
  Sign sign = fixed_sign(graph, std::move(regulation), design);
  stand_by_road(sign, graph, graph.nodes()[sign.node].yaw);
  return sign;
}

}  // namespace

std::vector<Sign> read_manifest(const TextFile& file, const Graph& graph,
                                const Catalogue& catalogue) {
  std::vector<Sign> postings;
  with_json(file, [&](const JsonValue& root) {
    for (const JsonValue& entry : root.members())
      postings.push_back(read_entry(entry, graph, catalogue));
  });
  return postings;
}

}  // namespace rulenav
