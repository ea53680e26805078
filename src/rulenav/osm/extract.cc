#include "rulenav/osm/extract.h"

#include <charconv>
#include <climits>
#include <ranges>

namespace rulenav::osm {
namespace {

auto pieces(std::string_view text, char separator) {
  return text | std::views::split(separator) |
         std::views::transform([](auto piece) { return std::string_view(piece); });
}

template <class Number>
Number whole_number(std::string_view text, int base, const Source& source) {
  Number number{};
  const char* end = std::to_address(text.end());
  const auto [stop, error] = std::from_chars(std::to_address(text.begin()), end, number, base);
  if (error != std::errc() || stop != end)
    source.fail("osmium wrote " + excerpt(text) + " for a number", "Use osmium-tool 1.19");
  return number;
}

/// Of "n12".
OsmId id_in(std::string_view word, const Source& source) {
  return whole_number<OsmId>(word.substr(std::min(word.size(), 1UZ)), 10, source);
}

void append_utf8(std::string& text, std::uint32_t code) {
  if (code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF)) code = 0xFFFD;
  constexpr std::array kLeads{0x00U, 0xC0U, 0xE0U, 0xF0U};
  const auto more = std::ranges::count_if(std::array{0x80U, 0x800U, 0x10000U},
                                          [&](unsigned first) { return code >= first; });
  text += static_cast<char>(kLeads.at(more) | (code >> (6 * more)));
  for (auto left = more; left > 0; --left)
    text += static_cast<char>(0x80U | ((code >> (6 * (left - 1))) & 0x3FU));
}

/// OPL writes a character as its code in hexadecimal, between percent signs.
std::string unescaped(std::string_view text, const Source& source) {
  std::string plain;
  for (bool code = false; const std::string_view piece : pieces(text, '%')) {
    if (std::exchange(code, !code)) {
      append_utf8(plain, whole_number<std::uint32_t>(piece, 16, source));
    } else {
      plain += piece;
    }
  }
  return plain;
}

std::pair<std::string_view, std::string_view> halves(std::string_view text, char separator) {
  const std::size_t at = text.find(separator);
  return {text.substr(0, at), at == std::string_view::npos ? "" : text.substr(at + 1)};
}

Tags tags_in(std::string_view field, const Source& source) {
  Tags::Entries entries;
  for (const std::string_view tag : pieces(field, ',')) {
    const auto [key, value] = halves(tag, '=');
    entries[unescaped(key, source)] = trimmed(unescaped(value, source));
  }
  return Tags(std::move(entries));
}

/// Each field of a line begins with a letter that says what it is.
std::string_view field_of(std::string_view line, char letter) {
  const std::size_t at = line.find(std::string{' ', letter});
  return at == std::string_view::npos ? "" : halves(line.substr(at + 2), ' ').first;
}

Poi poi_of(LatLng location, const Tags& tags) {
  return poi_with_tags(location, [&](std::string_view key) { return std::string(tags[key]); });
}

bool may_stop_someone(const Tags& node) {
  constexpr auto kKeys = std::to_array<std::string_view>(
      {"barrier", "access", "vehicle", "motor_vehicle", "motorcar", "hgv", "bicycle", "foot",
       "wheelchair", "maxheight", "maxwidth", "maxlength", "maxweight", "maxaxleload"});
  return std::ranges::any_of(kKeys, [&](auto key) { return node.has_key_beginning(key); });
}

}  // namespace

const Tag* Tags::find(std::string_view key) const {
  const auto entry = entries_.find(key);
  return entry == entries_.end() ? nullptr : &*entry;
}

std::string_view Tags::operator[](std::string_view key) const {
  const Tag* tag = find(key);
  return tag == nullptr ? std::string_view() : tag->second;
}

bool Tags::has_key_beginning(std::string_view start) const {
  const auto entry = entries_.lower_bound(start);
  return entry != entries_.end() && entry->first.starts_with(start);
}

std::string_view kind_of_way(const Tags& way) {
  if (!way["highway"].empty()) return way["highway"];
  if (way["railway"] == "platform" || way["public_transport"] == "platform") return "platform";
  return way["man_made"] == "pier" ? "pier" : "";
}

void Extract::add(std::string_view line) {
  if (line.empty()) return;
  const OsmId id = id_in(halves(line, ' ').first, source_);
  const std::string_view tags = field_of(line, 'T');
  add_version(line[0], id, field_of(line, 'v'));
  if (line[0] == 'n') {
    const auto lat = parse_number(field_of(line, 'y'));
    const auto lng = parse_number(field_of(line, 'x'));
    if (lat && lng) add_node(id, {*lat, *lng}, tags_in(tags, source_));
  } else if (line[0] == 'w') {
    Way way{id, tags_in(tags, source_)};
    for (const std::string_view node : pieces(field_of(line, 'N'), ','))
      way.nodes.push_back(id_in(node, source_));
    add_way(std::move(way));
  } else if (line[0] == 'r' &&
             (tags.contains("type=restriction") || tags.contains("type=multipolygon"))) {
    Relation relation{id, tags_in(tags, source_)};
    for (const std::string_view member : pieces(field_of(line, 'M'), ',')) {
      const auto [name, role] = halves(member, '@');
      const OsmId own = id_in(name, source_);
      relation.members.push_back({name[0], own, unescaped(role, source_)});
    }
    add_relation(std::move(relation));
  }
}

void Extract::add_node(OsmId id, LatLng location, Tags tags) {
  if (std::abs(location.lat) > 90 || std::abs(location.lng) > 180) return;
  if (locations_.size() == kMaxMapNodes)
    source_.fail("it has over 100 million nodes", "Cut a city out with `osmium extract`");
  locations_.emplace_back(id, location);
  if (tags.entries().empty()) return;
  if (editable_) node_tags_[id] = tags;
  if (Poi poi = poi_of(location, tags); is_landmark(poi)) poi_nodes_[id] = std::move(poi);
  if (!tags["traffic_sign"].empty() || tags.has_key_beginning("traffic_sign:"))
    traffic_signs_[id] = tags;
  if (may_stop_someone(tags)) barriers_[id] = std::move(tags);
}

void Extract::add_way(Way way) {
  if (way.tags["highway"].empty()) {
    if (Poi poi = poi_of({}, way.tags); is_landmark(poi))
      poi_outlines_[way.id] = {std::move(poi), way.nodes};
  }
  const OsmId id = way.id;
  if (kind_of_way(way.tags).empty()) {
    if (way.tags["route"] == "ferry" || way.tags["route"] == "shuttle_train") {
      ferries_[id] = std::move(way);
    } else if (way.tags["building"].empty()) {
      outlines_[id] = std::move(way.nodes);
    }
    return;
  }
  if (highways_.contains(id) && highways_[id] != way) fail_on_twin('w', id);
  highways_[id] = std::move(way);
}

void Extract::add_relation(Relation relation) {
  const OsmId id = relation.id;
  if (relation.tags["type"] == "multipolygon" && !kind_of_way(relation.tags).empty()) {
    squares_[id] = std::move(relation);
    return;
  }
  if (!relation.tags["type"].starts_with("restriction")) return;
  if (restrictions_.contains(id) && restrictions_[id] != relation) fail_on_twin('r', id);
  restrictions_[id] = std::move(relation);
}

void Extract::add_version(char type, OsmId id, std::string_view version) {
  if (!editable_) return;
  if (const auto number = parse_number(version); number && *number >= 1 && *number < INT_MAX)
    versions_.emplace_back(id, static_cast<int>(*number), type);
}

std::optional<int> Extract::version(char type, OsmId id) const {
  const auto id_of = [](const auto& each) { return std::get<OsmId>(each); };
  for (const auto& [same, number, its_type] : std::ranges::equal_range(versions_, id, {}, id_of)) {
    if (its_type == type) return number;
  }
  return std::nullopt;
}

Tags Extract::tags_of_node(OsmId id) const {
  const auto own = node_tags_.find(id);
  return own == node_tags_.end() ? Tags() : own->second;
}

void Extract::fail_on_twin(char type, OsmId id) const {
  source_.fail(formatted("it has {}{} twice, as a file of history or changes does", type, id),
               "Keep one version of each object, with `osmium time-filter`");
}

void Extract::add_outlines_of_squares() {
  for (const Relation& square : std::exchange(squares_, {}) | std::views::values) {
    Tags::Entries tags = square.tags.entries();
    tags["area"] = "yes";
    for (const Member& member : square.members) {
      const auto outline = outlines_.find(member.id);
      if (member.type == 'w' && outline != outlines_.end())
        highways_.try_emplace(member.id, member.id, Tags(tags), outline->second);
    }
  }
  outlines_ = {};
}

void Extract::finish() {
  add_outlines_of_squares();
  std::ranges::sort(versions_);
  constexpr auto kId = &std::pair<OsmId, LatLng>::first;
  std::ranges::sort(locations_, {}, kId);
  const auto twin = std::ranges::adjacent_find(locations_, [](const auto& a, const auto& b) {
    return a.first == b.first && (a.second.lat != b.second.lat || a.second.lng != b.second.lng);
  });
  if (twin != locations_.end()) fail_on_twin('n', twin->first);
}

std::vector<Poi> Extract::pois() const {
  std::vector<Poi> pois(std::from_range, std::views::values(poi_nodes_));
  for (const auto& [poi, outline] : std::views::values(poi_outlines_)) {
    std::vector<LatLng> corners;
    for (const OsmId node : outline) {
      if (const std::optional<LatLng> corner = location(node)) corners.push_back(*corner);
    }
    if (corners.empty()) continue;
    const auto middle = [&](double LatLng::* axis) {
      const auto [least, most] = std::ranges::minmax(corners | std::views::transform(axis));
      return rounded((least + most) / 2, 7);
    };
    pois.push_back({{middle(&LatLng::lat), middle(&LatLng::lng)}, poi.kind, poi.name});
  }
  return pois;
}

std::optional<LatLng> Extract::location(OsmId node) const {
  const auto entry =
      std::ranges::lower_bound(locations_, node, {}, &std::pair<OsmId, LatLng>::first);
  if (entry == locations_.end() || entry->first != node) return std::nullopt;
  return entry->second;
}

}  // namespace rulenav::osm
