#include "rulenav/core/random.h"
#include "rulenav/questions/candidates.h"

namespace rulenav {
namespace {

using Stratum = std::tuple<Manoeuvre, bool, std::size_t, std::size_t, std::size_t>;

Stratum stratum_of(const Candidate& candidate) {
  const MoveQuestion& question = candidate.question;
  return {question.move, question.places.back().arrival.exits.size() > 2, candidate.views.size(),
          question.signs, question.restrictions};
}

/// Candidates by their kind.
class Pile {
 public:
  bool empty() const { return by_kind_.empty(); }
  void add(Candidate candidate) {
    by_kind_[candidate.question.kind].push_back(std::move(candidate));
  }

  /// One of the kind that has been used least.
  Candidate take(std::map<std::string, std::size_t>& used) {
    const auto kind =
        std::ranges::min_element(by_kind_, {}, [&](const auto& each) { return used[each.first]; });
    Candidate taken = std::move(kind->second.back());
    kind->second.pop_back();
    if (kind->second.empty()) by_kind_.erase(kind);
    return taken;
  }

 private:
  std::map<std::string, std::vector<Candidate>> by_kind_;
};

}  // namespace

std::vector<Candidate> balanced(std::vector<Candidate> candidates, std::size_t count,
                                std::uint64_t seed) {
  Random random(seed, "questions");
  random.shuffle(candidates);
  Pile forbidden;
  std::map<Stratum, Pile> legal;
  for (Candidate& each : candidates)
    (each.question.allowed ? legal[stratum_of(each)] : forbidden).add(std::move(each));
  std::vector<Candidate> chosen;
  std::map<std::string, std::size_t> used;
  while (chosen.size() < count && !forbidden.empty()) {
    Candidate next = forbidden.take(used);
    Pile& partners = legal[stratum_of(next)];
    if (partners.empty()) continue;
    ++used[chosen.emplace_back(std::move(next)).question.kind];
    ++used[chosen.emplace_back(partners.take(used)).question.kind];
  }
  chosen.resize(std::min(chosen.size(), count));
  random.shuffle(chosen);
  return chosen;
}

}  // namespace rulenav
