#include "rulenav/osm/detail/permission.h"

#include "rulenav/osm/detail/size_limits.h"

namespace rulenav::osm {
namespace {

Permission permission_of_word(const std::string& word, Traveller traveller) {
  // For a path it means "designated", and for a road "officials only".
  if (word == "official") return has_motor(traveller) ? Permission::kNo : Permission::kYes;
  if (among(word,
            {"yes", "designated", "permissive", "discouraged", "public", "optional-sidepath"}) ||
      std::ranges::contains(modes_of(traveller), word, folded)) {
    return Permission::kYes;
  }
  if (among(word, {"destination", "customers", "local", "visitors"}))
    return Permission::kDestination;
  const bool is_refusal =
      among(word, {"no", "private", "permit", "license", "restricted", "use-sidepath", "dismount"});
  const bool is_for_a_purpose =
      among(word, {"delivery", "agricultural", "forestry", "military", "emergency",
                   "emergency-vehicle", "police", "service", "construction", "residents",
                   "employees", "staff", "members", "students", "disabled"});
  const bool is_for_other_traffic =
      among(word, {"psv", "bus", "minibus", "taxi", "share-taxi", "tram", "hov", "hgv", "goods",
                   "motorcar", "motor-vehicle", "motorcycle", "moped", "bicycle", "foot", "horse"});
  // Mappers put conditions into the plain key too, and leave at some times is none.
  return is_refusal || is_for_a_purpose || is_for_other_traffic || word.contains('@')
             ? Permission::kNo
             : Permission::kUnknown;
}

Closure access_closure(std::string_view direction, const Tags& tags,
                       const Circumstances& circumstances, const Implied& implied,
                       UnusedTags& unused) {
  const Traveller traveller = circumstances.profile.traveller;
  std::vector<std::string> keys;
  std::vector<std::string_view> modes;
  for (const std::string_view mode : modes_of(traveller)) {
    if (!tags.has_key_beginning(mode)) continue;
    keys.insert(keys.end(), {formatted("{}:{}", mode, direction), std::string(mode)});
    modes.insert(modes.end(), 2, mode);
  }
  const auto is_known = [&](std::string_view value) {
    return permission_of(value, traveller) != Permission::kUnknown;
  };
  const auto [values, is_settled] = possible_values(tags, keys, circumstances, is_known, unused);
  const Permission needed = circumstances.is_local ? Permission::kDestination : Permission::kYes;
  bool is_invited = is_settled;
  for (const auto& [value, tag, rank] : values) {
    // New York's local truck routes, which Valhalla also takes as designated.
    const bool is_truck_route = modes[rank] == "hgv" && value == "local";
    if (!is_truck_route && permission_of(value, traveller) < needed)
      return {.sign = sign_for(modes[rank], traveller), .tag = tag};
    is_invited = is_invited && (implied.general_key_lifts || modes[rank] != "access");
  }
  return is_invited ? Closure() : implied.closure;
}

}  // namespace

Permission permission_of(std::string_view list, Traveller traveller) {
  Permission freest = Permission::kUnknown;
  for (const std::string& word : values_of(list))
    freest = std::max(freest, permission_of_word(word, traveller));
  return freest;
}

Closure closure_towards(std::string_view direction, const Tags& tags, const Profile& profile,
                        const Implied& implied, UnusedTags& unused) {
  const auto closure_for = [&](bool is_local) {
    const Circumstances circumstances{profile, is_local};
    const Closure access = access_closure(direction, tags, circumstances, implied, unused);
    return access ? access : size_closure(tags, direction, circumstances, unused);
  };
  if (const Closure to_all = closure_for(true)) return to_all;
  Closure to_through_traffic = closure_for(false);
  if (to_through_traffic) {
    to_through_traffic.kind = Closure::Kind::kDestination;
    to_through_traffic.is_local_street = true;
  }
  return to_through_traffic;
}

}  // namespace rulenav::osm
