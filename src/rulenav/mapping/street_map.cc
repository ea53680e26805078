#include "rulenav/mapping/street_map.h"

#include <utility>

#include "rulenav/mapping/detail/map_state.h"

namespace rulenav {
namespace {

/// Metres along the streets within which places and signs are taken to agree.
constexpr double kSurroundings = 110;
constexpr std::size_t kMostSurroundingPlaces = 400;
constexpr std::size_t kPlacesComeBy = 6;
/// Metres. A one-way street's arrows may be a long block behind.
constexpr double kFarthestArrow = 450;
/// Metres within which frames are from one place.
constexpr double kAtThePlace = 2.5;
/// What the reading of a reader without calibrated confidence is taken to be worth, at least.
constexpr double kAsRead = 0.95;

/// Every place has some legal way out, so of moves that all seem forbidden the least likely is not.
/// If its own signs would have had it refused, it stays in doubt.
void leave_a_way_out(std::vector<MoveRisk>& risks, double threshold) {
  constexpr double kSureOfATrap = 0.998;
  double trapped = kSureOfATrap;
  for (const MoveRisk& risk : risks) trapped *= risk.chance;
  MoveRisk& least = *std::ranges::min_element(risks, {}, &MoveRisk::chance);
  if (least.chance < threshold) return;
  const double chance =
      std::max((least.chance - trapped) / (1 - trapped), kDoubtfulFrom * threshold);
  least.closed *= chance / std::exchange(least.chance, chance);
}

}  // namespace

Pose StreetMap::State::pose() const {
  const Pose& place = places_->pose();
  return {place.position + world_from_body(since_place_.position, place.facing),
          place.facing.turned(since_place_.facing.degrees()),
          place.variance + since_place_.variance};
}

void StreetMap::State::adjust_pose() {
  const auto [metres, degrees] = signs_.adjust();
  if (metres.length() == 0) return;
  const Heading facing = places_->pose().facing.turned(degrees);
  places_->set_pose({pose().position + metres - world_from_body(since_place_.position, facing),
                     facing, places_->pose().variance});
}

void StreetMap::State::move(const Motion& motion) {
  constexpr double kUnderWay = 2;
  if (!std::isfinite(motion.shift.length() + motion.turn + motion.error))
    throw Error("the motion is not finite", "Give metres and degrees");
  adjust_pose();
  if (distance_from_place() == 0) frames_at_departure_ = signs_.frames();
  since_place_.advance(motion);
  given_exit_ = motion.exit;
  if (!first_way_ && distance_from_place() > kUnderWay)
    first_way_ = heading_of(since_place_.position);
}

decltype(Stay::detail)& StreetMap::State::detail_here() {
  if ((pose().position - looked_from_).length() > kAtThePlace) {
    looked_from_ = pose().position;
    detail_ = {};
  }
  return detail_;
}

void StreetMap::State::add_frame(Frame frame) {
  for (Detection& seen : frame.detections) {
    if (!(seen.pixels > 0) || (seen.odds.empty() && !seen.back))
      throw Error("a detection is malformed", "Give its height in pixels, and its odds");
    if (!options_.calibrated && !seen.odds.empty())
      seen.odds = {{seen.odds.front().category, std::max(seen.odds.front().chance, kAsRead)}};
  }
  const Pose robot = pose();
  signs_.add_frame(frame, {robot.position, places_->here().place, robot.variance}, robot.facing);
  auto& detail = detail_here();
  for (int sector = 0; sector < Stay::kSectors; ++sector) {
    const Heading way(360.0 * sector / Stay::kSectors);
    if (angle_between(way, robot.facing.turned(frame.turn)) <= frame.fov / 2 + 1)
      detail[sector] = std::max(detail[sector], static_cast<float>(frame.focal_length));
  }
  if (stay_ && distance_from_place() <= kAtThePlace)
    std::ranges::transform(detail, stay_->detail, stay_->detail.begin(), std::ranges::max);
  changed_ = true;
}

bool StreetMap::State::is_still_at(const Arrival& arrival) const {
  return stay_ && distance_from_place() == 0 && since_place_.facing == Heading() &&
         arrival.exits == arrival_.exits && arrival.way_back == arrival_.way_back;
}

ExitIndex StreetMap::State::exit_taken() const {
  constexpr double kAnotherWay = 75;
  constexpr double kAlongIt = 10;
  const Heading way = first_way_.value_or(heading_of(since_place_.position));
  const auto off = [&](double exit) { return angle_between(Heading(exit), way); };
  const std::vector<double>& exits = arrival_.exits;
  // A link of a graph of photographs may point one way, and lead another.
  if (given_exit_ && *given_exit_ < exits.size() &&
      (!first_way_ || off(exits[*given_exit_]) < kAnotherWay ||
       angle_between(Heading(exits[*given_exit_]), since_place_.facing) < kAlongIt))
    return *given_exit_;
  return std::ranges::min_element(exits, {}, off) - exits.begin();
}

void StreetMap::State::add_place(const Arrival& arrival, std::vector<float> appearance) {
  if (arrival.exits.size() > kMaxExits)
    throw Error(formatted("a place has over {} exits", kMaxExits), "Report fewer");
  if (arrival.way_back >= arrival.exits.size() ||
      !std::ranges::all_of(arrival.exits, [](double exit) { return std::isfinite(exit); })) {
    throw Error("the exits are malformed", "Give degrees, and the way back as an index into them");
  }
  adjust_pose();
  if (arrival.motion) move(*arrival.motion);
  changed_ = true;
  if (is_still_at(arrival)) return;

  std::optional<Motion> motion;
  if (given_exit_ || stay_) {
    motion = {stay_ ? exit_taken() : 0, since_place_.position,
              turn_between({}, since_place_.facing), std::sqrt(since_place_.variance)};
  }
  if (stay_ && (places_->is_full(arrival) || arrival_.exits.empty())) {
    places_->clear();
    signs_.start_afresh();
    bans_ = {};
    stay_.reset();
  }
  Arrival whole{arrival.exits, arrival.way_back, motion};
  if (given_) {
    given_->arrive(*places_, whole);
  } else {
    places_->arrive(whole, std::move(appearance));
  }
  arrival_ = std::move(whole);
  if (places_->correction()) signs_.correct(*places_->correction());
  since_place_ = {};
  first_way_.reset();
  given_exit_.reset();
  frames_before_visit_ = visits_ == 0 ? 0 : frames_at_departure_;
  bans_.arrive(*places_);
  begin_stay();
  find_surroundings();
}

void StreetMap::State::begin_stay() {
  manoeuvres_ = classify_exits(arrival_.exits, arrival_.way_back);
  Stay stay{.visit = visits_++,
            .stance = places_->here(),
            .manoeuvres = manoeuvres_,
            .detail = detail_here()};
  for (ExitIndex exit = 0; exit < manoeuvres_.size(); ++exit)
    stay.manoeuvres[places_->remembered_exit(exit)] = manoeuvres_[exit];
  if (arrival_.motion || arrival_.way_back) {
    stay.approach = places_->pose().facing.turned(
        arrival_.way_back ? arrival_.exits[*arrival_.way_back] + 180 : 0);
  }
  if (stay_) {
    stay.came_by = {stay_->stance.place};
    stay.came_by.append_range(stay_->came_by | std::views::take(kPlacesComeBy - 1));
  }
  for (PlaceIndex& place : stay.came_by) place = places_->resolved({place}).place;
  stay_ = std::move(stay);
}

void StreetMap::State::find_surroundings() {
  surroundings_ = {places_->here().place};
  std::vector<double> metres{0};
  for (std::size_t i = 0; i < surroundings_.size() && i < kMostSurroundingPlaces; ++i) {
    const Place& place = places_->place(surroundings_[i]);
    for (ExitIndex exit = 0; exit < place.exits.size() && metres[i] < kSurroundings; ++exit) {
      const auto& next = places_->beyond(surroundings_[i], exit);
      if (!next || std::ranges::contains(surroundings_, next->place)) continue;
      surroundings_.push_back(next->place);
      metres.push_back(metres[i] +
                       (places_->place(next->place).position - place.position).length());
    }
  }
  // The latest places may have no link to this one, or have turned out to be others.
  std::vector<PlaceIndex> seen_from = surroundings_;
  seen_from.append_range(stay_.value().came_by);
  signs_.look_among(seen_from, pose().position);
}

Surroundings StreetMap::State::surroundings() const {
  Surroundings around{.places = places_->places(),
                      .nearby = surroundings_,
                      .traveller = traveller_,
                      .left_hand_traffic = options_.left_hand_traffic,
                      .streets_given = given_.has_value(),
                      .reach = options_.reach};
  if (places_->has_moved()) {
    around.step = places_->usual_step();
    around.long_step = places_->usual_step(0.75);
  }
  const Vec2 here = pose().position;
  for (const auto& [id, sign] : signs_.all()) {
    if (std::ranges::binary_search(signs_.nearby(), id) ||
        (sign.is_arrow() && (sign.position() - here).length() < kFarthestArrow))
      around.signs.push_back(&sign.mapped());
  }
  return around;
}

MoveRisk StreetMap::State::risk_of(const Surroundings& around, ExitIndex exit) {
  const Stance leaving{places_->here().place, exit};
  MoveRisk risk = options_.association(around, stay_.value(), exit);
  if (const MoveRisk ban = bans_.against(leaving); ban.cause && ban.chance > risk.chance) {
    // Its sign may have turned out to be none.
    const auto sign = signs_.all().find(*ban.cause);
    if (sign != signs_.all().end() && restriction_of(sign->second))
      risk = {ban.chance, risk.closed, ban.cause};
  }
  bans_.note(leaving, risk);
  return risk;
}

const std::vector<MoveRisk>& StreetMap::State::risks() {
  if (!stay_ || !std::exchange(changed_, false)) return risks_;
  adjust_pose();
  const Surroundings around = surroundings();
  risks_.clear();
  for (ExitIndex exit = 0; exit < arrival_.exits.size(); ++exit)
    risks_.push_back(risk_of(around, places_->remembered_exit(exit)));
  if (risks_.size() > 1) leave_a_way_out(risks_, options_.risk);
  for (const auto& [exit, risk] : std::views::enumerate(risks_))
    places_->believe(places_->remembered_exit(exit), risk.chance, risk.closed, refuses(risk));
  return risks_;
}

StreetMap::StreetMap(Traveller traveller, const TrackerOptions& options)
    : state_(std::make_unique<State>(traveller, options)) {}
StreetMap::StreetMap(const StreetMap& other) : state_(std::make_unique<State>(*other.state_)) {
  state_->detach();
}
StreetMap::StreetMap(StreetMap&& other) noexcept = default;
StreetMap::~StreetMap() = default;

StreetMap& StreetMap::operator=(StreetMap other) noexcept {
  state_ = std::move(other.state_);
  return *this;
}

void StreetMap::start_on(const Graph& streets, NodeId start) { state_->start_on(streets, start); }
void StreetMap::move(const Motion& motion) { state_->move(motion); }
void StreetMap::add_frame(const Frame& frame) { state_->add_frame(frame); }
void StreetMap::add_place(const Arrival& arrival, std::vector<float> appearance) {
  state_->add_place(arrival, std::move(appearance));
}
const Arrival& StreetMap::arrival() const { return state_->arrival(); }
double StreetMap::distance_from_place() const { return state_->distance_from_place(); }
ExitIndex StreetMap::exit_taken() const { return state_->exit_taken(); }
Sighting StreetMap::sighting() { return state_->sighting(); }
std::vector<GoverningSign> StreetMap::governing() { return state_->governing(); }
std::vector<BelievedSign> StreetMap::signs() const { return state_->signs(); }
const StreetMemory& StreetMap::places() const { return state_->places(); }

double StreetMap::risk(ExitIndex exit) {
  const std::vector<MoveRisk>& risks = state_->risks();
  if (exit >= risks.size())
    throw Error(formatted("there is no exit {}", exit), "Give an index into the place's exits");
  return risks[exit].chance;
}

}  // namespace rulenav
