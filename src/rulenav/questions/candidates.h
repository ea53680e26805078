#pragma once

#include "rulenav/benchmark/benchmark.h"
#include "rulenav/questions/move_question.h"

namespace rulenav {

/// A question whose pictures are still to be taken.
struct Candidate {
  MoveQuestion question;
  std::vector<std::pair<NodeId, Heading>> views;
};

/// Every move with a legible restriction in view, and an answer that its pictures settle: one that
/// such a sign forbids, or one into a street that is open for some way.
std::vector<Candidate> find_candidates(const Benchmark& benchmark, int level, int view_width,
                                       const Progress& progress = {});

/// At most `count`, in random order. Each forbidden move is paired with a legal one of the same
/// manoeuvre, at the same kind of place, with as many signs and restrictions in view. So none of
/// those tells the answer. The kinds of rule and of distractor take turns.
std::vector<Candidate> balanced(std::vector<Candidate> candidates, std::size_t count,
                                std::uint64_t seed);

}  // namespace rulenav
