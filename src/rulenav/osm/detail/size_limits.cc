#include "rulenav/osm/detail/size_limits.h"

#include "rulenav/osm/detail/measures.h"

namespace rulenav::osm {
namespace {

struct Limit {
  std::string_view key;
  double VehicleSize::* dimension;
  std::optional<double> (*amount_in)(std::string_view);
  std::string_view lorry_sign;
};

constexpr auto kLimits = std::to_array<Limit>({
    {"maxheight", &VehicleSize::height, metres_in, "height-limit"},
    {"maxheight:physical", &VehicleSize::height, metres_in, "height-limit"},
    {"maxwidth", &VehicleSize::width, metres_in, "no-lorries"},
    {"maxwidth:physical", &VehicleSize::width, metres_in, "no-lorries"},
    {"width", &VehicleSize::width, metres_in, "no-lorries"},
    {"est_width", &VehicleSize::width, metres_in, "no-lorries"},
    {"maxlength", &VehicleSize::length, metres_in, "no-lorries"},
    {"maxweight", &VehicleSize::weight, tonnes_in, "weight-limit"},
    {"maxweightrating", &VehicleSize::weight, tonnes_in, "lorry-weight-limit"},
    {"maxgcweight", &VehicleSize::weight, tonnes_in, "lorry-weight-limit"},
    {"maxaxleload", &VehicleSize::axle_load, tonnes_in, "axle-load-limit"},
});

/// What `maxheight=below_default`, an unsigned low passage, is taken to clear: a van, in metres.
constexpr double kBelowDefault = 2.5;

std::optional<double> limit_in(std::string_view value, const Limit& limit) {
  const std::string word = folded(value);
  if (among(word, {"none", "no", "default", "unsigned", "no-sign", "no-indications"}))
    return std::numeric_limits<double>::infinity();
  return word == "below-default" ? kBelowDefault : limit.amount_in(value);
}

std::vector<std::string> keys_for(const Limit& limit, std::string_view direction,
                                  const Circumstances& circumstances) {
  std::vector<std::string> keys;
  if (circumstances.is_local) keys.push_back(formatted("{}:destination", limit.key));
  for (const std::string_view mode : modes_of(circumstances.profile.traveller)) {
    const std::string key = formatted("{}:{}", limit.key, mode);
    keys.push_back(mode == "access" ? formatted("{}:{}", limit.key, direction)
                                    : formatted("{}:{}", key, direction));
    keys.push_back(mode == "access" ? std::string(limit.key) : key);
  }
  return keys;
}

}  // namespace

Closure size_closure(const Tags& tags, std::string_view direction,
                     const Circumstances& circumstances, UnusedTags& unused) {
  const auto& [traveller, size] = circumstances.profile;
  for (const Limit& limit : kLimits) {
    if (size.*limit.dimension == 0 || !tags.has_key_beginning(limit.key)) continue;
    const auto is_known = [&](std::string_view value) {
      return limit_in(value, limit).has_value();
    };
    const std::vector<std::string> keys = keys_for(limit, direction, circumstances);
    for (const TagValue& each :
         possible_values(tags, keys, circumstances, is_known, unused).values) {
      if (limit_in(each.value, limit) >= size.*limit.dimension) continue;
      const bool is_lorry = traveller == Traveller::kLorry;
      return {.sign = is_lorry ? limit.lorry_sign : sign_for(modes_of(traveller)[0], traveller),
              .tag = each.tag};
    }
  }
  return {};
}

}  // namespace rulenav::osm
