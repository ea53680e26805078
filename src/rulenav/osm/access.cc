#include "rulenav/osm/access.h"

#include <algorithm>
#include <format>
#include <ranges>
#include <utility>

#include "rulenav/core/text.h"

namespace rulenav::osm {
namespace {

bool among(std::string_view value, std::initializer_list<std::string_view> known) {
  return std::ranges::contains(known, value);
}

/// From the strictest to the freest.
enum class Permission : std::uint8_t { kNo, kUnknown, kDestination, kYes };

Permission permission_of(std::string_view list) {
  Permission freest = Permission::kNo;
  for (const std::string& value : values_of(list)) {
    Permission own = Permission::kUnknown;
    if (among(value, {"yes", "designated", "permissive", "official", "discouraged",
                      "optional-sidepath"})) {
      own = Permission::kYes;
    } else if (among(value, {"destination", "customers", "local"})) {
      own = Permission::kDestination;
    } else if (among(value, {"no", "private", "permit", "delivery", "agricultural", "forestry",
                             "military", "emergency", "use-sidepath", "dismount"})) {
      own = Permission::kNo;
    }
    freest = std::max(freest, own);
  }
  return freest;
}

std::string_view sign_for(std::string_view mode, Traveller traveller) {
  if (traveller == Traveller::kPedestrian) return "no-pedestrians";
  if (mode == "motorcar") return "no-cars";
  if (mode == "hgv") return "no-lorries";
  if (mode == "bicycle") return "no-bicycles";
  return mode == "motor_vehicle" ? "no-motor-vehicles" : "no-vehicles";
}

/// What the kind of way implies, by the wiki's worldwide defaults.
std::string_view implied_sign(const Tags& way, Traveller traveller) {
  const std::string_view kind = way["highway"];
  const bool walks = traveller == Traveller::kPedestrian;
  if (walks || traveller == Traveller::kBicycle) {
    if (kind.starts_with("motorway") || way["motorroad"] == "yes") return "motorway";
  }
  if (kind == "pedestrian" && !walks) return "pedestrians-only";
  return kind == "cycleway" && walks ? "bicycles-only" : "";
}

Closure access_towards(std::string_view direction, const Tags& way, Traveller traveller,
                       UnusedTags& unused) {
  for (const std::string_view mode : modes_of(traveller)) {
    for (const std::string& key : {std::format("{}:{}", mode, direction), std::string(mode)}) {
      if (way[key].empty()) continue;
      const Permission permission = permission_of(way[key]);
      if (permission == Permission::kNo) return {sign_for(mode, traveller)};
      if (permission != Permission::kYes) {
        unused[std::format("{}={}", key, way[key])] = permission == Permission::kUnknown
                                                          ? "the value is unknown"
                                                          : "it depends on the destination";
      }
      // The general key lets no one in whom the kind of way keeps out.
      return {mode == "access" ? implied_sign(way, traveller) : ""};
    }
  }
  return {implied_sign(way, traveller)};
}

/// The key that decides, and its value.
std::pair<std::string, std::string> one_way_tag(const Tags& way, Traveller traveller) {
  for (const std::string_view mode : modes_of(traveller)) {
    const std::string key = std::format("oneway:{}", mode);
    if (!way[key].empty()) return {key, folded(way[key])};
  }
  if (traveller == Traveller::kPedestrian) return {};
  for (const char* key : {"cycleway", "cycleway:left", "cycleway:right"}) {
    if (traveller == Traveller::kBicycle && way[key].starts_with("opposite")) return {};
  }
  if (!way["oneway"].empty()) return {"oneway", folded(way["oneway"])};
  if (way["junction"] == "roundabout" || way["highway"] == "motorway") return {"oneway", "yes"};
  return {};
}

void note_conditions(const Tags& way, Traveller traveller, UnusedTags& unused) {
  for (const auto& [key, value] : way.entries()) {
    const std::string_view head = std::string_view(key).substr(0, key.find(':'));
    const bool ours = head == "oneway" || std::ranges::contains(modes_of(traveller), head);
    if (ours && key.ends_with(":conditional") && !key.contains(":lanes"))
      unused[std::format("{}={}", key, value)] = "it is conditional";
    if (traveller == Traveller::kLorry &&
        among(head, {"maxweight", "maxheight", "maxwidth", "maxlength", "maxaxleload"})) {
      unused[std::format("{}={}", key, value)] = "it depends on the vehicle's size";
    }
  }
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
  static const std::array<std::vector<std::string_view>, 4> kModes{
      {{"motorcar", "motor_vehicle", "vehicle", "access"},
       {"hgv", "motor_vehicle", "vehicle", "access"},
       {"bicycle", "vehicle", "access"},
       {"foot", "access"}}};
  return kModes.at(std::to_underlying(traveller));
}

bool is_street(const Tags& way, Traveller traveller) {
  std::string_view kind = way["highway"];
  if (way["area"] == "yes") return false;
  if (kind.ends_with("_link")) kind.remove_suffix(std::string_view("_link").size());
  if (among(kind, {"motorway", "trunk", "primary", "secondary", "tertiary", "unclassified",
                   "residential", "living_street", "service", "road", "pedestrian"})) {
    return true;
  }
  if (!among(kind, {"track", "path", "cycleway", "footway", "bridleway", "steps"})) return false;
  if (traveller == Traveller::kPedestrian) return true;
  if (traveller == Traveller::kBicycle && among(kind, {"track", "path", "cycleway"})) return true;
  const auto invited = [&](std::string_view mode) {
    return mode != "access" && !way[mode].empty() &&
           permission_of(way[mode]) >= Permission::kDestination;
  };
  return kind != "steps" && std::ranges::any_of(modes_of(traveller), invited);
}

WayRules rules_of(const Tags& way, Traveller traveller) {
  WayRules rules;
  rules.forward = access_towards("forward", way, traveller, rules.unused);
  rules.backward = access_towards("backward", way, traveller, rules.unused);
  const Closure wrong_way{traveller == Traveller::kPedestrian ? "no-pedestrians" : "no-entry",
                          true};
  const auto [key, value] = one_way_tag(way, traveller);
  if (among(value, {"yes", "true", "1"})) {
    if (!rules.backward) rules.backward = wrong_way;
  } else if (among(value, {"-1", "reverse"})) {
    if (!rules.forward) rules.forward = wrong_way;
  } else if (!among(value, {"", "no", "false", "0"})) {
    const bool changes = among(value, {"reversible", "alternating"});
    rules.unused[std::format("{}={}", key, way[key])] =
        changes ? "it is conditional" : "the value is unknown";
  }
  note_conditions(way, traveller, rules.unused);
  return rules;
}

}  // namespace rulenav::osm
