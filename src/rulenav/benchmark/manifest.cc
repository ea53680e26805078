#include "rulenav/benchmark/manifest.h"

#include "rulenav/sim/dialect.h"

namespace rulenav {
namespace {

Posting read_entry(const JsonValue& entry, const Graph& graph, const Catalogue& catalogue) {
  const Source& source = entry.source();
  Posting posting{.node = graph.nodes().require(entry.key(), source)};

  const std::string image = entry.at("rule_img").text();
  posting.design = trimmed(image).substr(0, 5);
  const Category* category = catalogue.find_design(posting.design);
  if (category == nullptr) {
    source.fail(formatted("rule_img {} does not begin with a known category id", excerpt(image)),
                "Begin it with five digits, 00000 to 00176, or add the id with --catalogue");
  }
  posting.category = category->name;

  const std::size_t exits = graph.exits(posting.node).size();
  ExitSet allowed;
  for (const JsonValue& item : entry.at("action_node").items()) {
    const std::int64_t code = item.integer();
    if (code < 0 || code > 4) {
      source.fail(formatted("{} is no action code", code),
                  "Use 1 forward, 2 left, 3 right, 4 U-turn, or 0 for no effect");
    }
    posting.action_codes.push_back(static_cast<int>(code));
    if (code != 0 && exits > 0)
      allowed.set(exit_of_action_code(graph, posting.node, posting.action_codes.back()));
  }
  if (posting.action_codes.empty()) posting.action_codes = {0};
  for (ExitIndex exit = 0; allowed.any() && exit < exits; ++exit)
    posting.closes[exit] = !allowed[exit];
  stand_by_road(posting, graph, graph.nodes()[posting.node].yaw);
  return posting;
}

}  // namespace

std::vector<Posting> read_manifest(const TextFile& file, const Graph& graph,
                                   const Catalogue& catalogue) {
  std::vector<Posting> postings;
  with_json(file, [&](const JsonValue& root) {
    for (const JsonValue& entry : root.members())
      postings.push_back(read_entry(entry, graph, catalogue));
  });
  return postings;
}

}  // namespace rulenav
