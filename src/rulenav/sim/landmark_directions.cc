#include "rulenav/sim/landmark_directions.h"

#include "rulenav/core/parallel.h"
#include "rulenav/sim/crossings.h"
#include "rulenav/sim/detail/phrases.h"

namespace rulenav {
namespace {

/// How far beyond the goal a person looks, to say where it lies in its block.
constexpr int kMovesAhead = 30;
constexpr double kCornerMetres = 24;
constexpr double kMetresPerStep = 10;

/// A place as it stands to one node of the route.
struct PlaceBeside {
  const Poi* poi;
  Vec2 offset;  ///< To the right, and ahead.
};

class DirectionWriter {
 public:
  DirectionWriter(const LandmarkPlan& plan, std::span<const NodeId> route, Random& random,
                  const StreetNames& street_of)
      : plan_(&plan),
        graph_(&plan.streets().graph()),
        random_(&random),
        street_of_(&street_of),
        goal_(route.size() - 1),
        nodes_(continued_straight(*graph_, route, kMovesAhead)),
        crossings_(crossings_on(plan, route)) {}

  std::string write() {
    const bool ends_at_crossing = !crossings_.empty() && crossings_.back().last == goal_;
    std::size_t passed_from = 0;
    for (std::size_t i = 0; i < crossings_.size(); ++i) {
      if (!crossings_[i].turns && !(ends_at_crossing && i + 1 == crossings_.size())) continue;
      arrive(std::span(crossings_).subspan(passed_from, i - passed_from), crossings_[i]);
      passed_from = i + 1;
    }
    if (!ends_at_crossing) {
      pass(std::span(crossings_).subspan(passed_from));
      stop_in_block();
    }
    return as_sentences(text_);
  }

 private:
  bool chance(double probability) { return random_->chance(probability); }
  std::string said(std::string_view pattern, const PhraseSlots& given = {}) {
    return say_phrase(pattern, given, *random_);
  }
  void say(std::string_view pattern, const PhraseSlots& given = {}) {
    text_ += said(pattern, given) + ' ';
  }

  /// Those within `reach` metres that have not been named yet, in a random order.
  std::vector<PlaceBeside> places_at(std::size_t index, double reach) {
    const Vec2 eye = graph_->position(nodes_[index]);
    // At a crossing, sides are those of the street that one comes by.
    const bool goes_on = index + 1 < nodes_.size() && !graph_->is_junction(nodes_[index]);
    const std::size_t back = goes_on ? 1 : 3;
    const Heading ahead = heading_of(graph_->position(nodes_[goes_on ? index + 1 : index]) -
                                     graph_->position(nodes_[std::max(index, back) - back]));
    std::vector<PlaceBeside> places;
    for (const Frontage& each : plan_->frontages_in_view(nodes_[index])) {
      if ((each.centre - eye).length() <= reach && !std::ranges::contains(named_, each.poi))
        places.push_back({each.poi, body_from_world(each.centre - eye, ahead)});
    }
    random_->shuffle(places);
    return places;
  }

  /// By its kind if that tells more than its name, as for a church.
  std::string called(const Poi& poi) {
    named_.push_back(&poi);
    const PoiLook look = poi_look(poi.kind);
    const double by_kind = look == PoiLook::kShop || look == PoiLook::kBank            ? 0.12
                           : look == PoiLook::kBikeRental || look == PoiLook::kBusStop ? 1
                                                                                       : 0.6;
    if (!poi.name.empty() && !chance(by_kind)) return poi.name;
    const std::string kind = look == PoiLook::kParking ? "parking lot" : poi.kind;
    return formatted("{} {}",
                     chance(0.3)                        ? "the"
                     : kind.find_first_of("aeiou") == 0 ? "an"
                                                        : "a",
                     kind);
  }

  PhraseSlots slots_of(const PlaceBeside& place) {
    return {{"place", called(*place.poi)},
            {"side", place.offset.x < 0 ? "left" : "right"},
            {"depth", place.offset.y < 0 ? "near" : "far"}};
  }

  /// Such as "with a bank on the far left corner", or nothing.
  std::string mark_of(const Crossing& crossing, double probability,
                      std::string_view pattern = "{mark}") {
    const std::vector<PlaceBeside> places = places_at(crossing.first, kCornerMetres);
    if (places.empty() || !chance(probability)) return "";
    PhraseSlots slots = slots_of(places.front());
    if (places.size() == 1 || pattern != "{mark}" || !chance(0.2)) return said(pattern, slots);
    slots["other"] = called(*places[1].poi);
    return said("{two_marks}", slots);
  }

  /// Perhaps names what stands between the last place that was spoken of and a node.
  void pass_places_before(std::size_t end) {
    std::vector<PlaceBeside> places;
    for (std::size_t i = spoken_ + 1; i + 1 < end; ++i) {
      for (const PlaceBeside& place : places_at(i, 10)) {
        if (!std::ranges::contains(places, place.poi, &PlaceBeside::poi)) places.push_back(place);
      }
    }
    if (places.empty() || !chance(0.35)) return;
    const std::size_t first = random_->below(places.size());
    PhraseSlots slots = slots_of(places[first]);
    const bool two = first + 1 < places.size() && chance(0.2);
    if (two) slots["other"] = called(*places.back().poi);
    say(two ? "{pass_two}" : "{pass}", slots);
  }

  std::string word_for(const Crossing& crossing) {
    return said(crossing.has_light && (!crossing.is_junction() || chance(0.8)) ? "{light}"
                                                                               : "{junction}");
  }

  std::string count_word(std::size_t count) {
    constexpr std::array kWords{"one", "two", "three", "four", "five"};
    return count <= kWords.size() && chance(0.7) ? kWords[count - 1] : std::to_string(count);
  }

  /// Takes the walker through these crossings. One with no light, before a light, may go unsaid.
  void pass(std::span<const Crossing> crossings) {
    const auto lights = std::ranges::count(crossings, true, &Crossing::has_light);
    const bool all_lit = std::cmp_equal(lights, crossings.size());
    const bool by_lights = lights > 1 && crossings.back().has_light && (all_lit || chance(0.5));
    const bool by_junctions =
        crossings.size() > 1 && std::ranges::all_of(crossings, &Crossing::is_junction);
    if ((by_lights || by_junctions) && chance(by_lights ? 0.45 : 0.25)) {
      pass_places_before(crossings.front().first);
      const bool says_lights = by_lights && (!by_junctions || chance(0.85));
      say("{through_many}", {{"count", count_word(says_lights ? lights : crossings.size())},
                             {"nodes", said(says_lights ? "{lights}" : "{junctions}")}});
      spoken_ = crossings.back().last;
      return;
    }
    for (bool first = true; const Crossing& crossing : crossings) {
      pass_places_before(crossing.first);
      spoken_ = crossing.last;
      if (!crossing.has_light && crossing.has_left != crossing.has_right && chance(0.6)) {
        say("{side_street}", {{"side", crossing.has_left ? "left" : "right"}});
      } else {
        say(std::exchange(first, false) ? "{through_one}" : "{through_another}",
            {{"node", word_for(crossing)}, {"at", mark_of(crossing, 0.4)}});
      }
    }
  }

  std::string nth_word(std::size_t number) {
    if (number == 1) return said("|next|next|next|first|following");
    if (number <= 3 && chance(0.25)) return number == 2 ? "2nd" : "3rd";
    return ordinal(number);
  }

  /// Takes the walker past some crossings to one where it turns, or stops.
  void arrive(std::span<const Crossing> passed, const Crossing& crossing) {
    const bool by_lights = crossing.has_light && (!crossing.is_junction() || chance(0.85));
    const std::size_t number = 1 + std::ranges::count_if(passed, [&](const Crossing& each) {
                                 return by_lights ? each.has_light : each.is_junction();
                               });
    // People count up to it, or talk the walker through each, or do both.
    const bool counts = number == 1 ? chance(0.6) : chance(0.45);
    if (!counts || chance(0.4)) pass(passed);
    pass_places_before(crossing.first);
    spoken_ = crossing.last;
    const std::string way = crossing.turn < 0 ? "left" : "right";
    const std::string street =
        *street_of_ && crossing.turns
            ? (*street_of_)(graph_->find_link(nodes_[crossing.last], nodes_[crossing.last + 1]))
            : "";
    const bool marks_after = chance(0.25);
    PhraseSlots slots{{"nth", nth_word(counts ? number : 1)},
                      {"node", said(by_lights ? "{light}" : "{junction}")},
                      {"way", std::string(crossing.grade) + way},
                      {"onto", street.empty() ? "" : "onto " + street}};
    std::string_view pattern = crossing.turns ? "{turn_at}" : "{stop_at}";
    if (crossing.turns && !crossing.has_ahead && chance(0.3)) {
      pattern = "{turn_at_tee}";
    } else if (crossing.turns && (passed.empty() || !counts) && chance(0.12)) {
      pattern = "{turn_at_end}";
    }
    slots["at"] = marks_after ? "" : mark_of(crossing, crossing.turns ? 0.65 : 0.9);
    if (!crossing.turns && by_lights && number != passed.size() + 1)
      pattern = "stop at the {nth} {node} {at} .";
    say(pattern, slots);
    if (marks_after) text_ += mark_of(crossing, 0.8, "{remark}") + ' ';
  }

  /// Such as "in front of a bank on your left", or nothing.
  std::string place_at_goal() {
    std::vector<PlaceBeside> places = places_at(goal_, 16);
    std::erase_if(places, [](const PlaceBeside& each) { return std::abs(each.offset.y) > 13; });
    if (places.empty() || chance(0.12)) return "";
    const PlaceBeside& place = *std::ranges::min_element(
        places, {}, [](const PlaceBeside& each) { return std::abs(each.offset.y) > 6; });
    return said(place.offset.y > 6    ? "{before}"
                : place.offset.y < -6 ? "{after}"
                                      : "{by}",
                slots_of(place));
  }

  double metres_between(std::size_t from, std::size_t to) const {
    double metres = 0;
    for (std::size_t i = from; i < to; ++i)
      metres += (graph_->position(nodes_[i + 1]) - graph_->position(nodes_[i])).length();
    return metres;
  }

  std::string distance_words(double metres) {
    const auto steps = static_cast<std::size_t>(std::max(1L, std::lround(metres / kMetresPerStep)));
    if (steps > 5 || chance(0.2)) return formatted("about {} metres", steps * 10);
    if (steps > 1 && steps < 4 && chance(0.4)) return steps == 2 ? "a couple steps" : "a few steps";
    return count_word(steps) + (steps == 1 ? " step" : " steps");
  }

  void stop_in_block() {
    pass_places_before(goal_ - 1);
    const std::vector<Crossing> onwards = crossings_on(*plan_, std::span(nodes_).subspan(goal_));
    const std::size_t behind = crossings_.empty() ? 0 : crossings_.back().last;
    const double since = metres_between(behind, goal_);
    const double until =
        onwards.empty() ? 1e9 : metres_between(goal_, goal_ + onwards.front().first);
    PhraseSlots slots{{"near", place_at_goal()}};
    const bool has_place = !slots["near"].empty();
    if (has_place && chance(0.6)) {
      say("{stop_by}", slots);
    } else if (until < std::min(since, 35.0)) {
      slots.insert({{"node", word_for(onwards.front())}, {"steps", distance_words(until)}});
      say(until < 25 ? "{stop_at_end}" : "{stop_before}", slots);
    } else if (since > 35 && !crossings_.empty() && since + until < (has_place ? 400 : 160)) {
      constexpr std::array kParts{"a quarter of the way|1/4 of the way",
                                  "a third of the way|1/3 of the way", "halfway|half way|midway",
                                  "two thirds of the way|2/3 of the way",
                                  "3/4 of the way|most of the way"};
      constexpr std::array kBounds{0.29, 0.42, 0.58, 0.71};
      const auto part = std::ranges::lower_bound(kBounds, since / (since + until));
      slots.insert(
          {{"part", said(kParts.at(part - kBounds.begin()))}, {"node", word_for(onwards.front())}});
      say("{stop_part}", slots);
    } else if (crossings_.empty()) {
      slots["steps"] = distance_words(since);
      say("{go} {steps} and stop {near} .", slots);
    } else {
      slots.insert({{"node", word_for(crossings_.back())}, {"steps", distance_words(since)}});
      say(since < 16 ? "{stop_at_once}" : "{stop_after}", slots);
    }
    add_afterthought();
  }

  void add_afterthought() {
    const bool warns = goal_ + 2 < nodes_.size() && chance(0.2);
    if (!warns && !chance(0.25)) return;
    const std::vector<PlaceBeside> places = places_at(warns ? goal_ + 2 : goal_, 11);
    if (!places.empty()) say(warns ? "{too_far}" : "{beside}", slots_of(places.front()));
  }

  const LandmarkPlan* plan_;
  const Graph* graph_;
  Random* random_;
  const StreetNames* street_of_;
  std::size_t goal_;
  std::vector<NodeId> nodes_;  ///< The route, and what lies beyond it.
  std::vector<Crossing> crossings_;
  std::vector<const Poi*> named_;
  std::size_t spoken_ = 0;  ///< The node up to which the directions have come.
  std::string text_;
};

}  // namespace

std::string describe_route_by_landmarks(const LandmarkPlan& plan, std::span<const NodeId> route,
                                        Random& random, const StreetNames& street_of) {
  if (route.size() < 2) return "Stop here.";
  return DirectionWriter(plan, route, random, street_of).write();
}

void describe_by_landmarks(std::span<Episode> episodes, const LandmarkPlan& plan,
                           std::uint64_t seed, const StreetNames& street_of) {
  parallel_for(episodes.size(), [&](std::size_t index) {
    Episode& episode = episodes[index];
    Random random(seed, "directions " + episode.id);
    episode.instruction = describe_route_by_landmarks(plan, episode.route, random, street_of);
  });
}

}  // namespace rulenav
