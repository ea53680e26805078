#include "rulenav/rules/regulation.h"

namespace rulenav {

std::vector<Posting> Regulation::scopes(const Graph& graph) const {
  if (street.empty()) return {scope};
  std::vector<Posting> all(street.size(), scope);
  for (auto [each, link] : std::views::zip(all, street)) {
    each.node = graph.link(link).from;
    each.closes = ExitSet().set(graph.exit_index(link));
  }
  return all;
}

std::vector<SignedRegulation> regulations_of(std::span<const Posting> signs) {
  std::vector<SignedRegulation> all;
  std::unordered_map<const Regulation*, std::size_t> places;
  for (std::size_t i = 0; i < signs.size(); ++i) {
    if (!signs[i].sited) {
      all.push_back({std::make_shared<Regulation>(0, signs[i]), {i}});
    } else if (signs[i].regulation) {
      const auto [place, is_new] = places.try_emplace(signs[i].regulation.get(), all.size());
      if (is_new) all.push_back({signs[i].regulation});
      all[place->second].signs.push_back(i);
    }
  }
  return all;
}

}  // namespace rulenav
