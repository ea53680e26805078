#include "rulenav/streets/poi.h"

#include <ranges>

#include "rulenav/core/json.h"
#include "rulenav/core/table.h"

namespace rulenav {
namespace {

/// Where people's word is not the tag's.
constexpr auto kPlainKinds = std::to_array<std::pair<std::string_view, std::string_view>>(
    {{"traffic-signals", "traffic light"},
     {"bicycle-rental", "bike rental"},
     {"fuel", "gas station"},
     {"station", "train station"},
     {"pitch", "court"},
     {"drinking-water", "drinking fountain"},
     {"alcohol", "liquor store"},
     {"hairdresser", "hair salon"},
     {"beauty", "beauty salon"},
     {"supermarket", "supermarket"},
     {"department-store", "department store"},
     {"bakery", "bakery"},
     {"deli", "deli"},
     {"dry-cleaning", "dry cleaner"},
     {"laundry", "laundry"},
     {"optician", "optician"},
     {"florist", "florist"},
     {"yes", "shop"}});

std::string plain_kind(const std::string& value, bool is_shop) {
  for (const auto& [tagged, plain] : kPlainKinds) {
    if (tagged == value) return std::string(plain);
  }
  return is_shop ? value + " store" : value;
}

std::string first_value(const TagValue& tag, std::string_view key) {
  const std::string value = tag(key);
  return folded(trimmed(std::string_view(value).substr(0, value.find(';'))));
}

/// A map that gives no religion leaves only the name to go by.
bool is_church(const TagValue& tag) {
  if (const std::string religion = first_value(tag, "religion"); !religion.empty())
    return religion == "christian";
  const std::string name = folded(tag("name"));
  constexpr Names<9> kOthers{"synagog", "congregation", "temple", "mosque", "masjid",
                             "islam",   "buddhis",      "shul",   "jewish"};
  return std::ranges::none_of(kOthers, [&](std::string_view word) { return name.contains(word); });
}

std::string kind_with_tags(const TagValue& tag) {
  constexpr Names<5> kOnTheStreet{"traffic-signals", "bus-stop", "subway-entrance", "station",
                                  "tram-stop"};
  for (const std::string_view key :
       {"amenity", "shop", "tourism", "leisure", "historic", "highway", "railway"}) {
    std::string kind = first_value(tag, key);
    if (kind.empty() || kind == "no") continue;
    if (key.ends_with("way") && !std::ranges::contains(kOnTheStreet, kind)) continue;
    if (kind == "place-of-worship" && is_church(tag)) return "church";
    const bool serves_food = kind == "restaurant" || kind == "fast-food";
    const std::string sort = serves_food       ? first_value(tag, "cuisine")
                             : kind == "pitch" ? first_value(tag, "sport")
                                               : "";
    kind = plain_kind(kind, key == "shop");
    if (!sort.empty()) kind = formatted("{} {}", sort, serves_food ? "restaurant" : kind);
    std::ranges::replace(kind, '-', ' ');
    return kind;
  }
  return "";
}

/// A name such as 1849 may have lost its quotes.
std::string text_of(const JsonValue& value) {
  return value.raw().is_number() ? value.id() : value.text();
}

void add_checked(Poi poi, const Source& source, std::vector<Poi>& pois) {
  if (std::abs(poi.location.lat) > 90 || std::abs(poi.location.lng) > 180)
    source.fail("this place is not on Earth", "Give its latitude and longitude in degrees");
  if (std::max(poi.name.size(), poi.kind.size()) > kMaxPoiTextBytes)
    source.fail(formatted("its name or kind is over {} bytes", kMaxPoiTextBytes), "Shorten it");
  if (pois.size() == kMaxPois)
    source.fail("there are over a million places", "Keep those of one city");
  if (poi.kind.empty() && poi.name.empty()) return;
  if (poi.kind.empty()) poi.kind = "place";
  pois.push_back(std::move(poi));
}

/// A spreadsheet splits the tags at their commas, and quotes each cell.
std::string without_cell_quotes(std::string_view cells) {
  std::string text;
  bool quoted = false;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (cells[i] != '"') {
      text += !quoted && (cells[i] == ';' || cells[i] == '\t') ? ',' : cells[i];
    } else if (quoted && cells.substr(i).starts_with(R"("")")) {
      text += cells[i++];
    } else {
      quoted = !quoted;
    }
  }
  return text;
}

/// Of the cells `id,lat,lng,`.
std::optional<LatLng> location_in(std::string_view cells) {
  const std::size_t first = cells.find_first_of(";\t|");
  const char separator = first != std::string_view::npos ? cells[first]
                         : cells.contains(',')           ? ','
                                                         : ' ';
  std::vector<std::optional<double>> numbers;
  for (const auto piece : std::views::split(cells, separator)) {
    std::string cell(std::from_range, piece);
    std::erase(cell, '"');
    std::ranges::replace(cell, ',', '.');
    if (!trimmed(cell).empty()) numbers.push_back(parse_number(trimmed(cell)));
  }
  if (numbers.size() != 3) return std::nullopt;
  const std::optional<double> lat = numbers[1];
  const std::optional<double> lng = numbers[2];
  return lat && lng ? std::optional(LatLng{*lat, *lng}) : std::nullopt;
}

/// As a row of data has among its cells. A title may hold a date, or a number or two.
bool has_several_numbers(std::string_view line) {
  std::string text(line);
  std::erase(text, '"');
  const bool has_cells = text.find_first_of(",;\t|") != std::string::npos;
  std::ranges::replace_if(
      text, [&](char c) { return std::string_view(has_cells ? ";\t|" : " ").contains(c); }, ',');
  return std::ranges::count_if(text | std::views::split(','), [](const auto cell) {
           return parse_number(std::string_view(cell)).has_value();
         }) >= (has_cells ? 2 : 3);
}

std::vector<Poi> read_tagged_rows(const TextFile& file) {
  constexpr std::string_view kRemedy = R"(Write id,lat,lng,{"amenity": "cafe", "name": "Ava"})";
  std::vector<Poi> pois;
  std::string_view rest = file.text;
  for (Source source{file.name, 1}; !rest.empty(); ++source.line) {
    const std::string_view line = trimmed(take_line(rest));
    if (line.find_first_not_of(",;\t\" ") == std::string_view::npos || is_comment(line, source))
      continue;
    const std::size_t brace = line.find('{');
    const std::optional<LatLng> location = location_in(line.substr(0, brace));
    // A title, or a header.
    if (!location && pois.empty() && brace == std::string_view::npos && !has_several_numbers(line))
      continue;
    if (!location || brace == std::string_view::npos) source.fail("this is no place", kRemedy);
    const std::string cells = line[brace - 1] == '"' ? without_cell_quotes(line.substr(brace - 1))
                                                     : std::string(line.substr(brace));
    Poi poi;
    try {
      with_json({file.name, cells.substr(0, cells.rfind('}') + 1)}, [&](const JsonValue& tags) {
        poi = poi_with_tags(*location, [&](std::string_view key) {
          const std::optional<JsonValue> value = tags.find(key);
          return value ? text_of(*value) : "";
        });
      });
    } catch (const Error&) {
      source.fail("its tags are not a JSON object of texts", kRemedy);
    }
    add_checked(std::move(poi), source, pois);
  }
  return pois;
}

}  // namespace

PoiLook poi_look(std::string_view kind) {
  if (kind == "garden" || kind == "playground") return PoiLook::kPark;
  if (kind == "tram stop") return PoiLook::kBusStop;
  const auto names = names_of(PoiLook{});
  const auto* own = std::ranges::find(names, kind);
  return own == names.end() ? PoiLook::kShop : static_cast<PoiLook>(own - names.begin());
}

Poi poi_with_tags(LatLng location, const TagValue& tag) {
  return {location, kind_with_tags(tag), std::string(trimmed(tag("name")))};
}

bool is_landmark(const Poi& poi) {
  return !poi.kind.empty() && (!poi.name.empty() || poi_look(poi.kind) != PoiLook::kShop);
}

std::vector<Poi> read_pois(const TextFile& file) {
  std::vector<Poi> pois;
  if (const std::string_view text = trimmed(file.text);
      text.starts_with('{') || text.starts_with('[')) {
    for_each_record(file, [&](const JsonValue& line) {
      const std::optional<JsonValue> name = line.find("name");
      std::string kind = folded(trimmed(line.at("kind").text()));
      std::ranges::replace(kind, '-', ' ');
      add_checked({{line.at("lat").number(), line.at({"lng", "lon"}).number()},
                   kind,
                   name ? text_of(*name) : ""},
                  line.source(), pois);
    });
  } else {
    pois = read_tagged_rows(file);
  }
  if (pois.empty()) Source{file.name}.fail("it holds no place", "See docs/formats.md");
  return pois;
}

std::string pois_text(std::span<const Poi> pois) {
  std::string text;
  for (const Poi& poi : pois) {
    Json line{{"kind", poi.kind}, {"lat", poi.location.lat}, {"lng", poi.location.lng}};
    if (!poi.name.empty()) line["name"] = poi.name;
    text += json_text(line) + '\n';
  }
  return text;
}

}  // namespace rulenav
