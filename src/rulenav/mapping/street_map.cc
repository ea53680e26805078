#include "rulenav/mapping/street_map.h"

#include <utility>

#include "rulenav/mapping/detail/map_state.h"

namespace rulenav {
namespace {

/// Beyond so many places it starts afresh: at a junction, so that no one-way street is forgotten
/// half way, or else at twice as many.
constexpr std::size_t kMostMappedPlaces = 4'000;
/// Metres along the streets within which places and signs are taken to agree.
constexpr double kSurroundings = 110;
constexpr std::size_t kMostSurroundingPlaces = 400;
constexpr double kFarthestRevisedSign = 50;
constexpr std::size_t kRevisedVisits = 6;
constexpr double kLeastChanceOfAClaim = 0.01;
/// What the reading of a reader without calibrated confidence is taken to be worth, at least.
constexpr double kAsRead = 0.95;

}  // namespace

StreetMap::State::State(Traveller traveller, const TrackerOptions& options)
    : traveller_(traveller),
      options_(options),
      constants_(options.constants != nullptr ? options.constants : &mapping::kFitted),
      places_(std::make_shared<JunctionLoopCheck>(1)),
      signs_(*constants_) {}

Pose StreetMap::State::pose() const {
  const Pose& place = places_.pose();
  return {place.position + world_from_body(since_place_.position, place.facing),
          place.facing.turned(since_place_.facing.degrees()),
          place.variance + since_place_.variance};
}

void StreetMap::State::move(const Motion& motion) {
  constexpr double kUnderWay = 2;
  if (!std::isfinite(motion.shift.length() + motion.turn + motion.error))
    throw Error("the motion is not finite", "Give metres and degrees");
  if (distance_from_place() == 0) frames_at_departure_ = signs_.frames();
  since_place_.advance(motion);
  given_exit_ = motion.exit;
  if (!first_way_ && distance_from_place() > kUnderWay)
    first_way_ = heading_of(since_place_.position);
}

void StreetMap::State::add_frame(const Frame& frame) {
  for (const Detection& seen : frame.detections) {
    if (!(seen.pixels > 0) || (seen.odds.empty() && !seen.back))
      throw Error("a detection is malformed", "Give its height in pixels, and its odds");
  }
  const Pose robot = pose();
  signs_.add_frame(frame, {robot.position, places_.here().place, robot.variance, revisit_},
                   robot.facing);
  changed_ = true;
}

bool StreetMap::State::is_still_at(const Arrival& arrival) const {
  return !visits_.empty() && distance_from_place() == 0 && since_place_.facing == Heading() &&
         arrival.exits == arrival_.exits && arrival.way_back == arrival_.way_back;
}

ExitIndex StreetMap::State::exit_taken() const {
  constexpr double kAnotherWay = 75;
  const Heading way = first_way_.value_or(heading_of(since_place_.position));
  const auto off = [&](double exit) { return angle_between(Heading(exit), way); };
  const std::vector<double>& exits = arrival_.exits;
  if (given_exit_ && *given_exit_ < exits.size() &&
      (!first_way_ || off(exits[*given_exit_]) < kAnotherWay))
    return *given_exit_;
  return std::ranges::min_element(exits, {}, off) - exits.begin();
}

void StreetMap::State::start_afresh() {
  places_.clear();
  signs_.start_afresh();
  claims_.clear();
  claimed_.clear();
  arrows_.clear();
  junctions_ = 0;
  visits_.erase(visits_.begin(), visits_.end() - 1);
  visits_.back().stay = {};
}

void StreetMap::State::add_place(const Arrival& arrival, bool in_the_road) {
  if (arrival.exits.size() > kMaxExits)
    throw Error(formatted("a place has over {} exits", kMaxExits), "Report fewer");
  if (arrival.way_back >= arrival.exits.size() ||
      !std::ranges::all_of(arrival.exits, [](double exit) { return std::isfinite(exit); })) {
    throw Error("the exits are malformed", "Give degrees, and the way back as an index into them");
  }
  if (arrival.motion) move(*arrival.motion);
  in_the_road_ = in_the_road;
  changed_ = true;
  if (is_still_at(arrival)) return;

  std::optional<Motion> motion;
  if (given_exit_ || !visits_.empty()) {
    motion = {visits_.empty() ? 0 : exit_taken(), since_place_.position,
              turn_between({}, since_place_.facing), std::sqrt(since_place_.variance)};
  }
  const bool is_full = places_.size() >= (arrival.exits.size() > 2 ? 1 : 2) * kMostMappedPlaces;
  if (!visits_.empty() && (is_full || arrival_.exits.empty())) start_afresh();
  arrival_ = {arrival.exits, arrival.way_back, motion};
  const std::size_t known = places_.size();
  places_.observe({{arrival_.exits, arrival_.way_back, motion}});
  revisit_ = places_.size() == known;
  if (!revisit_ && arrival.exits.size() > 2) ++junctions_;
  if (places_.correction()) signs_.correct(*places_.correction());
  claims_.resize(places_.size());
  note_the_way_driven();
  since_place_ = {};
  first_way_.reset();
  given_exit_.reset();
  frames_before_visit_ = visits_.empty() ? 0 : frames_at_departure_;

  mapping::Stay stay{places_.here(),
                     motion || arrival.way_back,
                     {},
                     classify_exits(arrival.exits, arrival.way_back)};
  for (ExitIndex exit = 0; exit < arrival.exits.size(); ++exit)
    stay.exits.push_back(places_.remembered_exit(exit));
  visits_.push_back({visits_.empty() ? 0 : visits_.back().id + 1, std::move(stay)});
  if (visits_.size() > kRevisedVisits) visits_.pop_front();
  find_surroundings();
}

void StreetMap::State::note_the_way_driven() {
  const auto& [place, entry] = places_.here();
  if (!entry || !places_.beyond(place, *entry)) return;
  const StreetMemory::Stance from = places_.beyond(place, *entry).value();
  const auto is_it = [&](const mapping::Claim& claim) {
    return claim.kind == mapping::Claim::Kind::kDriven && claim.exit == from.entry;
  };
  if (from.entry && std::ranges::none_of(claims_[from.place], is_it))
    claims_[from.place].push_back({mapping::Claim::Kind::kDriven, from.place, *from.entry});
}

void StreetMap::State::find_surroundings() {
  surroundings_ = {places_.here().place};
  std::vector<double> metres{0};
  for (std::size_t i = 0; i < surroundings_.size() && i < kMostSurroundingPlaces; ++i) {
    const Place& place = places_.place(surroundings_[i]);
    for (ExitIndex exit = 0; exit < place.exits.size() && metres[i] < kSurroundings; ++exit) {
      const auto& next = places_.beyond(surroundings_[i], exit);
      if (!next || std::ranges::contains(surroundings_, next->place)) continue;
      surroundings_.push_back(next->place);
      metres.push_back(metres[i] + (places_.place(next->place).position - place.position).length());
    }
  }
  // The latest places may have no link to this one, or have turned out to be others.
  std::vector<StreetMemory::PlaceIndex> seen_from = surroundings_;
  for (const Visit& visit : visits_) {
    if (!std::ranges::contains(seen_from, visit.stay.stance.place))
      seen_from.push_back(visit.stay.stance.place);
  }
  signs_.look_among(seen_from, pose().position);
}

mapping::Surroundings StreetMap::State::surroundings() const {
  const bool by_no_exit = visits_.back().stay.approached && !arrival_.way_back;
  return {&places_,
          surroundings_,
          &options_,
          constants_,
          by_no_exit ? std::optional(places_.pose().facing) : std::nullopt,
          in_the_road_,
          (static_cast<double>(arrows_.size()) + 0.5) / (junctions_ + 1)};
}

Odds StreetMap::State::restrictions_of(const mapping::SignTrack& sign) const {
  Odds odds = sign.odds();
  if (!options_.calibrated)
    odds = {{odds.front().category, std::max(odds.front().chance, kAsRead)}};
  std::erase_if(odds, [&](const Guess& guess) {
    return guess.category == nullptr || guess.chance < kLeastChanceOfAClaim ||
           !guess.category->restricts(traveller_) ||
           is_one_way_arrow(guess.category->name) != sign.is_arrow();
  });
  if (odds.empty()) return odds;
  const double real = sign.chance_of_being_real();
  for (Guess& guess : odds) guess.chance *= real;
  // Which way an arrow points depends on the side from which it is seen.
  if (const Category* seen = sign.best_detection().odds.front().category;
      sign.is_arrow() && seen != nullptr && is_one_way_arrow(seen->name)) {
    odds.front().category = seen;
  }
  return odds;
}

void StreetMap::State::withdraw_claims(std::size_t sign) {
  const auto places = claimed_.extract(sign);
  if (places.empty()) return;
  for (const StreetMemory::PlaceIndex place : places.mapped())
    std::erase_if(claims_[place], [&](const mapping::Claim& claim) { return claim.sign == sign; });
}

void StreetMap::State::renew_claims(const mapping::SignTrack& sign,
                                    const mapping::Surroundings& around) {
  withdraw_claims(sign.id());
  for (const auto& [category, chance] : restrictions_of(sign)) {
    if (chance < kLeastChanceOfAClaim) continue;
    for (mapping::Claim claim : claims_of(sign, *category, around)) {
      claim.chance = chance;
      claims_[claim.place].push_back(claim);
      std::vector<StreetMemory::PlaceIndex>& places = claimed_[sign.id()];
      if (!std::ranges::contains(places, claim.place)) places.push_back(claim.place);
    }
  }
}

const std::vector<mapping::MoveRisk>& StreetMap::State::risks() {
  if (visits_.empty() || !std::exchange(changed_, false)) return risks_;
  signs_.join_twins();
  for (const std::size_t id : signs_.take_dropped()) {
    withdraw_claims(id);
    arrows_.erase(id);
  }
  std::vector<const mapping::SignTrack*> neighbours;
  for (const std::size_t id : signs_.nearby()) {
    const mapping::SignTrack& sign = signs_.all().at(id);
    if (sign.odds().front().category == nullptr || sign.chance_of_being_real() < 0.5) continue;
    neighbours.push_back(&sign);
    if (sign.is_arrow()) arrows_.insert(id);
  }
  mapping::Surroundings around = surroundings();
  around.neighbours = neighbours;
  std::vector<std::size_t> arrows;
  for (const std::size_t id : signs_.nearby()) {
    const mapping::SignTrack& sign = signs_.all().at(id);
    if (sign.last_frame() <= frames_before_visit_ &&
        offset_of(sign).length() > kFarthestRevisedSign)
      continue;
    renew_claims(sign, around);
    if (sign.is_arrow() && claimed_.contains(id)) arrows.push_back(id);
  }
  for (const std::size_t id : arrows)
    heed_other_signs(id, claimed_.at(id), places_, claims_, *constants_);
  risks_ = risks_of(visits_.back().stay, places_, claims_, *constants_, options_.risk);
  return risks_;
}

StreetMap::StreetMap(Traveller traveller, const TrackerOptions& options)
    : state_(std::make_unique<State>(traveller, options)) {}
StreetMap::StreetMap(const StreetMap& other) : state_(std::make_unique<State>(*other.state_)) {}
StreetMap::StreetMap(StreetMap&& other) noexcept = default;
StreetMap::~StreetMap() = default;

StreetMap& StreetMap::operator=(StreetMap other) noexcept {
  state_ = std::move(other.state_);
  return *this;
}

void StreetMap::move(const Motion& motion) { state_->move(motion); }
void StreetMap::add_frame(const Frame& frame) { state_->add_frame(frame); }
void StreetMap::add_place(const Arrival& arrival, bool in_the_road) {
  state_->add_place(arrival, in_the_road);
}
const Arrival& StreetMap::arrival() const { return state_->arrival(); }
double StreetMap::distance_from_place() const { return state_->distance_from_place(); }
ExitIndex StreetMap::exit_taken() const { return state_->exit_taken(); }
Sighting StreetMap::sighting() { return state_->sighting(); }
std::vector<GoverningSign> StreetMap::governing() { return state_->governing(); }
std::vector<BelievedSign> StreetMap::signs() const { return state_->signs(); }
const StreetMemory& StreetMap::places() const { return state_->places(); }

double StreetMap::risk(ExitIndex exit) {
  const std::vector<mapping::MoveRisk>& risks = state_->risks();
  if (exit >= risks.size())
    throw Error(formatted("there is no exit {}", exit), "Give an index into the place's exits");
  return risks[exit].chance;
}

}  // namespace rulenav
