#include "rulenav/eval/rollout.h"

namespace rulenav {
namespace {

constexpr double kLeastRiskNoted = 0.02;
/// A sign is noted again when its chance or its position in metres has changed by so much.
constexpr double kNewChance = 0.2;
constexpr double kNewPosition = 1.5;
/// A sign within these many metres that the shield no longer reports has been withdrawn.
constexpr double kWithinReport = 30;
/// A policy that proposes one vetoed move so often, without going anywhere, is halted.
constexpr std::ptrdiff_t kMostVetoes = 3;

}  // namespace

Rollout::Rollout(Walk walk) : Rollout(std::move(walk), nullptr, nullptr) {}

Rollout::Rollout(Walk walk, std::shared_ptr<Shield> shield, std::shared_ptr<Sensors> sensors,
                 Gate gate)
    : walk_(std::move(walk)),
      shield_(std::move(shield)),
      sensors_(std::move(sensors)),
      gate_(gate),
      previous_(walk_.state()) {
  outcome_.proposals.reserve(walk_.trace().path.capacity());
  end_if_spent();
}

void Rollout::end(Ending ending) {
  outcome_.ending = ending;
  over_ = true;
}

void Rollout::end_if_spent() {
  if (walk_.out_of_moves()) {
    end(Ending::kOutOfMoves);
  } else if (walk_.out_of_actions()) {
    end(Ending::kOutOfActions);
  }
}

void Rollout::cut_short() {
  if (!over_) end(Ending::kOutOfActions);
}

void Rollout::follow(Agent& agent) {
  act(agent.act(walk_.state()));
  outcome_.unusable_answers = agent.unusable_answers();
  outcome_.exchanges.append_range(agent.take_exchanges());
  if (const auto reason = refusal()) agent.hear_refusal(*reason);
}

std::optional<std::string> Rollout::refusal() const {
  if (interventions().empty() || interventions().back().vetoed != proposals().size() - 1)
    return std::nullopt;
  return interventions().back().objection.reason;
}

Outcome Rollout::finish(Agent& agent) {
  while (!over_) follow(agent);
  return outcome();
}

const Shield* Rollout::look() {
  if (shield_ && !has_looked_) {
    shield_->observe(sensors_->start(walk_.state().node, walk_.state().heading));
    note_belief();
    has_looked_ = true;
  }
  return shield_.get();
}

void Rollout::act(Action action) {
  if (over_) throw Error("the episode is over", "Begin another");
  previous_ = walk_.state();
  look();
  outcome_.proposals.push_back({static_cast<std::uint32_t>(position()), action,
                                static_cast<float>(previous_.heading.degrees())});
  if (!carry_out(action)) {
    end(walk_.out_of_moves() ? Ending::kOutOfMoves : Ending::kHalted);
  } else if (action == Action::kStop) {
    end(Ending::kStopped);
  } else {
    end_if_spent();
  }
}

bool Rollout::carry_out(Action action) {
  const LinkId proposed =
      shield_ && gate_ != Gate::kAdvisory ? walk_.link_proposed_by(action) : LinkId();
  const ExitIndex exit = proposed ? walk_.graph().exit_index(proposed) : 0;
  auto objection = proposed ? shield_->vet(exit) : std::nullopt;
  while (objection && look_again(objection->look)) objection = shield_->vet(exit);
  if (objection) {
    if (gate_ == Gate::kVeto) {
      veto(proposed, *std::move(objection));
    } else {
      intervene(proposed, *std::move(objection));
    }
    return outcome_.interventions.back().resumed;
  }
  walk_.act(action);
  if (shield_ && walk_.state().just_took) look_round();
  return true;
}

void Rollout::look_round() {
  shield_->observe(sensors_->move(walk_.arrival()));
  note_belief();
}

bool Rollout::look_again(const std::optional<Look>& look) {
  std::optional<Sighting> closer = look ? sensors_->look_again(*look) : std::nullopt;
  if (!closer) return false;
  shield_->look_again(*std::move(closer));
  note_belief();
  return true;
}

void Rollout::note_signs() {
  const Graph& graph = walk_.graph();
  const auto position_of = [&](const SignBelief& each) {
    return graph.position(walk_.trace().path[each.at]) + each.sign.offset;
  };
  const std::vector<BelievedSign>& signs = shield_->sighting().believed_signs;
  for (BelievedSign sign : signs) {
    sign.offset = world_from_body(sign.offset, sensors_->facing());
    sign.spread = world_from_body(sign.spread, sensors_->facing());
    sign.facing = sensors_->facing().turned(sign.facing).degrees();
    const SignBelief now{position(), sign};
    const auto before = noted_signs_.find(sign.id);
    // Odometry moves a sign that is far behind, but the shield has learnt nothing new of it.
    if (before != noted_signs_.end() && before->second.sign.category == sign.category &&
        std::abs(before->second.sign.chance - sign.chance) < kNewChance &&
        (before->second.sign.keyframes == sign.keyframes ||
         (position_of(before->second) - position_of(now)).length() +
                 std::abs(before->second.sign.spread.length() - sign.spread.length()) <
             kNewPosition)) {
      continue;
    }
    noted_signs_[sign.id] = outcome_.signs.emplace_back(now);
  }
  if (!shield_->sighting().failure.empty()) return;
  std::erase_if(noted_signs_, [&](const auto& entry) {
    if (std::ranges::contains(signs, entry.first, &BelievedSign::id)) return false;
    // One that is only out of range stays noted, so that it can be withdrawn on a later visit.
    if ((position_of(entry.second) - graph.position(walk_.state().node)).length() >= kWithinReport)
      return false;
    outcome_.signs.push_back({position(), {.id = entry.first}});
    return true;
  });
}

void Rollout::note_belief() {
  note_signs();
  while (!outcome_.risks.empty() && outcome_.risks.back().at == position())
    outcome_.risks.pop_back();
  const std::vector<ExitRisk>& risks = shield_->sighting().risks;
  for (ExitIndex exit = 0; exit < risks.size(); ++exit) {
    if (risks[exit].chance >= kLeastRiskNoted)
      outcome_.risks.push_back({position(), exit, risks[exit]});
  }
  std::vector<Belief>& beliefs = outcome_.beliefs;
  // A sight that judges on demand, such as a VLM, may have forbidden more since the arrival.
  if (!beliefs.empty() && beliefs.back().at == position()) beliefs.pop_back();
  if (shield_->known_forbidden().any()) beliefs.push_back({position(), shield_->known_forbidden()});
}

void Rollout::intervene(LinkId blocked, Objection objection) {
  const Graph& graph = walk_.graph();
  Intervention intervention{position(), 0, graph.link(blocked).to, std::move(objection)};
  intervention.saw = sensors_->snapshot(intervention.objection.sign);
  walk_.forfeit_action();
  shield_->begin_detour(graph.exit_index(blocked));
  const auto decide = [&] {
    DetourStep next = shield_->next();
    const auto looks_as_told = [&](const Halt* halt) {
      return halt != nullptr && look_again(halt->look);
    };
    while (looks_as_told(std::get_if<Halt>(&next))) next = shield_->next();
    note_belief();
    return next;
  };
  DetourStep step = decide();
  while (std::holds_alternative<Go>(step) && !walk_.out_of_moves()) {
    walk_.take(graph.exit_link(walk_.state().node, std::get<Go>(step).exit));
    look_round();
    step = decide();
  }

  intervention.until = position();
  intervention.resumed = std::holds_alternative<HandBack>(step);
  if (intervention.resumed) {
    walk_.resume_as_if_heading(sensors_->facing().turned(shield_->turn_to_resume()));
  } else {
    const Halt* halt = std::get_if<Halt>(&step);
    intervention.halt_reason = halt != nullptr ? halt->reason : "the episode's moves ran out";
  }
  outcome_.interventions.push_back(std::move(intervention));
}

void Rollout::veto(LinkId blocked, Objection objection) {
  Intervention veto{position(), position(), walk_.graph().link(blocked).to, std::move(objection)};
  veto.saw = sensors_->snapshot(veto.objection.sign);
  veto.vetoed = proposals().size() - 1;
  const auto is_from_here = [&](const Intervention& each) { return each.at == veto.at; };
  const auto earlier = std::ranges::count(
      interventions() | std::views::reverse | std::views::take_while(is_from_here), veto.blocked,
      &Intervention::blocked);
  veto.resumed = earlier + 1 < kMostVetoes;
  if (!veto.resumed) veto.halt_reason = "the policy kept to a move that was refused";
  outcome_.interventions.push_back(std::move(veto));
  walk_.forfeit_action();
  walk_.stay();
  note_belief();
}

Outcome Rollout::outcome() const {
  Outcome outcome = outcome_;
  outcome.trace = walk_.trace();
  if (sensors_) outcome.sight = sensors_->tally();
  return outcome;
}

}  // namespace rulenav
