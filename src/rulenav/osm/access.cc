#include "rulenav/osm/access.h"

#include <ranges>
#include <utility>

#include "rulenav/osm/detail/permission.h"

namespace rulenav::osm {
namespace {

/// What the kind of way implies, by the wiki's worldwide defaults.
Closure implied_closure(const Tags& way, Traveller traveller) {
  const std::string_view kind = way["highway"];
  const auto by = [&](std::string_view key, std::string_view sign) {
    return Closure{.sign = sign, .tag = way.find(key)};
  };
  if (has_motor(traveller)) {
    if (among(way["service"], {"emergency_access", "bus"}))
      return by("service", "no-motor-vehicles");
  } else {
    if (kind.starts_with("motorway")) return by("highway", "motorway");
    if (way["motorroad"] == "yes") return by("motorroad", "motorway");
  }
  if (!uses_pavements(traveller))
    return kind == "pedestrian" ? by("highway", "pedestrians-only") : Closure();
  if (kind == "bridleway") return by("highway", "no-pedestrians");
  return kind == "cycleway" ? by("highway", "bicycles-only") : Closure();
}

/// Where the pavements are ways of their own, this is the carriageway.
const Tag* separate_pavements(const Tags& way) {
  for (const std::string_view key : {"sidewalk", "sidewalk:both"}) {
    if (way[key] == "separate") return way.find(key);
  }
  for (const auto& [one, other] : {std::pair("sidewalk:left", "sidewalk:right"),
                                   std::pair("sidewalk:right", "sidewalk:left")}) {
    if (way[one] == "separate" && way[other] != "yes") return way.find(one);
  }
  return nullptr;
}

/// A tag by which every lane in that direction is for others.
const Tag* no_open_lane(const Tags& way, std::string_view direction, Traveller traveller) {
  const auto every_lane = [&](std::string_view mode, const auto& is_shut) -> const Tag* {
    if (!way.has_key_beginning(mode)) return nullptr;
    const Tag* tag = way.find(formatted("{}:lanes:{}", mode, direction));
    if (tag == nullptr) tag = way.find(formatted("{}:lanes", mode));
    if (tag == nullptr || tag->second.empty()) return nullptr;
    const auto shut = [&](const auto& lane) { return is_shut(std::string_view(lane)); };
    return std::ranges::all_of(std::views::split(tag->second, '|'), shut) ? tag : nullptr;
  };
  if (way["hov"] == "designated") return way.find("hov");
  for (const std::string_view others : {"hov", "bus", "psv"}) {
    const auto is_theirs = [](std::string_view lane) { return lane == "designated"; };
    if (const Tag* tag = every_lane(others, is_theirs)) return tag;
  }
  for (const std::string_view mode : modes_of(traveller)) {
    const auto is_closed = [&](std::string_view lane) {
      return permission_of(lane, traveller) == Permission::kNo;
    };
    if (const Tag* tag = every_lane(mode, is_closed)) return tag;
  }
  return nullptr;
}

/// A tag that closes the way whatever its access keys say.
const Tag* unusable(const Tags& way, std::string_view direction, Traveller traveller) {
  for (const std::string_view key : {"impassable", "construction", "disused"}) {
    if (way[key] == "yes") return way.find(key);
  }
  if (way["status"] == "impassable") return way.find("status");
  if (way["smoothness"] == "impassable" && traveller != Traveller::kPedestrian)
    return way.find("smoothness");
  if (traveller == Traveller::kRobot)
    return way["wheelchair"] == "no" ? way.find("wheelchair") : separate_pavements(way);
  return has_motor(traveller) ? no_open_lane(way, direction, traveller) : nullptr;
}

/// Whether bicycles may ride against a one-way street that runs forwards, or else backwards.
bool has_contraflow(const Tags& way, bool runs_forwards) {
  const std::string_view against = way[runs_forwards ? "bicycle:backward" : "bicycle:forward"];
  if (permission_of(against, Traveller::kBicycle) == Permission::kYes) return true;
  return std::ranges::any_of(
      std::array{"cycleway", "cycleway:left", "cycleway:right", "cycleway:both"},
      [&](const char* key) {
        const std::string flow = folded(way[formatted("{}:oneway", key)]);
        // A separate cycleway is a way of its own.
        return way[key].starts_with("opposite") ||
               (among(flow, {"no", runs_forwards ? "-1" : "yes"}) &&
                !among(way[key], {"no", "separate"}));
      });
}

bool is_invited(const Tags& way, Traveller traveller) {
  return std::ranges::any_of(modes_of(traveller), [&](std::string_view mode) {
    return mode != "access" && permission_of(way[mode], traveller) >= Permission::kDestination;
  });
}

/// Whether the plain `oneway` key speaks to the traveller.
bool heeds_one_way(const Tags& way, Traveller traveller) {
  if (uses_pavements(traveller)) {
    // On a way without vehicles, it can be for no one else.
    return among(way["highway"], {"footway", "steps", "corridor"}) &&
           !is_invited(way, Traveller::kBicycle);
  }
  return traveller != Traveller::kBicycle ||
         !has_contraflow(way, !among(way["oneway"], {"-1", "reverse"}));
}

/// The tags by which one must not go forwards, and backwards, at some time.
struct OneWay {
  const Tag* not_forwards = nullptr;
  const Tag* not_backwards = nullptr;
};

OneWay one_way_of(const Tags& way, const Profile& profile, UnusedTags& unused) {
  const auto forwards = [](const std::string& word) { return among(word, {"yes", "true", "1"}); };
  const auto backwards = [](const std::string& word) { return among(word, {"-1", "reverse"}); };
  const auto is_known = [&](std::string_view value) {
    const std::string word = folded(value);
    // On an alternating street, lights or a sign let each direction go in turn.
    return forwards(word) || backwards(word) ||
           among(word, {"reversible", "alternating", "no", "false", "0"});
  };
  const bool heeds = heeds_one_way(way, profile.traveller);
  std::vector<std::string> keys;
  if (way.has_key_beginning("oneway:")) {
    for (const std::string_view mode : modes_of(profile.traveller))
      keys.push_back(formatted("oneway:{}", mode));
  }
  if (heeds) keys.emplace_back("oneway");
  const auto [values, is_settled] = possible_values(way, keys, {profile}, is_known, unused);
  OneWay one_way;
  for (const TagValue& each : values) {
    const std::string word = folded(each.value);
    if (forwards(word) || word == "reversible") one_way.not_backwards = each.tag;
    if (backwards(word) || word == "reversible") one_way.not_forwards = each.tag;
  }
  // No motorway or roundabout is open in both directions by turns.
  if (is_settled && folded(values.back().value) != "alternating") return one_way;
  if (uses_pavements(profile.traveller)) {
    if (way["conveying"] == "forward") one_way.not_backwards = way.find("conveying");
    if (way["conveying"] == "backward") one_way.not_forwards = way.find("conveying");
  } else if (heeds && among(way["junction"], {"roundabout", "circular"})) {
    one_way.not_backwards = way.find("junction");
  } else if (heeds && way["highway"] == "motorway") {
    one_way.not_backwards = way.find("highway");
  }
  return one_way;
}

}  // namespace

std::vector<std::string> values_of(std::string_view list) {
  std::string text(list);
  std::ranges::replace(text, ',', ';');
  std::vector<std::string> values;
  for (const auto value : text | std::views::split(';'))
    values.push_back(folded(trimmed(std::string_view(value))));
  return values;
}

std::span<const std::string_view> modes_of(Traveller traveller) {
  static const std::array<std::vector<std::string_view>, 5> kModes{
      {{"motorcar", "motor_vehicle", "vehicle", "access"},
       {"hgv", "motor_vehicle", "vehicle", "access"},
       {"bicycle", "vehicle", "access"},
       {"foot", "access"},
       {"foot", "access"}}};
  return kModes.at(std::to_underlying(traveller));
}

std::string_view sign_for(std::string_view mode, Traveller traveller) {
  if (uses_pavements(traveller)) return "no-pedestrians";
  if (mode == "motorcar") return "no-cars";
  if (mode == "hgv") return "no-lorries";
  if (mode == "bicycle") return "no-bicycles";
  return mode == "motor_vehicle" ? "no-motor-vehicles" : "no-vehicles";
}

bool is_street(const Tags& way, Traveller traveller) {
  std::string_view kind = kind_of_way(way);
  // The others go round a square by its edge.
  if (way["area"] == "yes" && has_motor(traveller)) return false;
  if (kind.ends_with("_link")) kind.remove_suffix(std::string_view("_link").size());
  if (among(kind, {"motorway", "trunk", "primary", "secondary", "tertiary", "unclassified",
                   "residential", "living_street", "service", "road", "pedestrian"})) {
    return true;
  }
  if (kind == "steps") return traveller == Traveller::kPedestrian;
  if (!among(kind, {"track", "path", "cycleway", "footway", "bridleway", "corridor", "elevator",
                    "platform", "pier"})) {
    return false;
  }
  return uses_pavements(traveller) || is_invited(way, traveller) ||
         (traveller == Traveller::kBicycle && among(kind, {"track", "path", "cycleway"}));
}

WayRules rules_of(const Tags& way, const Profile& profile) {
  WayRules rules;
  const Traveller traveller = profile.traveller;
  const Implied implied{implied_closure(way, traveller)};
  const OneWay one_way = one_way_of(way, profile, rules.unused);
  const auto towards = [&](std::string_view direction, const Tag* wrong_way) -> Closure {
    const Closure access = closure_towards(direction, way, profile, implied, rules.unused);
    if (access && !access.is_local_street) return access;
    // A street that is one-way now in one direction and now in the other is safe in neither.
    const bool reverses = one_way.not_forwards != nullptr && one_way.not_backwards != nullptr;
    if (const Tag* tag = reverses ? wrong_way : unusable(way, direction, traveller))
      return {.sign = sign_for("vehicle", traveller), .tag = tag};
    if (wrong_way == nullptr) return access;
    return {uses_pavements(traveller) ? "no-pedestrians" : "no-entry", Closure::Kind::kOneWay,
            access.is_local_street, wrong_way};
  };
  rules.forward = towards("forward", one_way.not_forwards);
  rules.backward = towards("backward", one_way.not_backwards);
  if (const Tag* hours = way.find("opening_hours"); hours != nullptr && hours->second != "24/7")
    rules.unused[text_of(*hours)] = "the hours may be those of the way, or of what is on it";
  return rules;
}

}  // namespace rulenav::osm
