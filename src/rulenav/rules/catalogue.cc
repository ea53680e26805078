#include "rulenav/rules/catalogue.h"

#include <algorithm>
#include <ranges>
#include <set>

#include "rulenav/core/version.h"

namespace rulenav {

namespace embedded {
std::string_view catalogue_json();
}

namespace {

constexpr std::size_t kMaxDesigns = 10'000;
constexpr Names<9> kKeys{"name",  "meaning",       "allows",  "binds",      "closes-link",
                         "needs", "junction-only", "designs", "citynav-ids"};

template <Named E>
EnumSet<E> read_set(const JsonValue& list) {
  EnumSet<E> set;
  for (const JsonValue& item : list.items()) set.insert(parse_named<E>(item.text(), item.source()));
  return set;
}

/// A misspelt key would otherwise leave a sign that forbids nothing.
void refuse_unknown_keys(const JsonValue& entry) {
  for (const JsonValue& member : entry.members()) {
    if (!std::ranges::contains(kKeys, folded(member.key()))) {
      member.source().fail("unknown key " + excerpt(member.key()),
                           "Use name, meaning, allows, binds, closes_link, needs, junction_only "
                           "and designs");
    }
  }
}

void read_rule(const JsonValue& entry, Category& category) {
  if (const auto value = entry.find("meaning")) category.meaning = value->text();
  if (const auto value = entry.find("binds")) category.binds = read_set<Traveller>(*value);
  if (const auto value = entry.find("needs")) category.needs = read_set<Manoeuvre>(*value);
  if (const auto value = entry.find("junction_only")) category.junction_only = value->boolean();
  if (const auto value = entry.find("closes_link")) category.closes_link = value->boolean();

  constexpr ManoeuvreSet kAllButStraight{Manoeuvre::kLeft, Manoeuvre::kRight, Manoeuvre::kUTurn};
  if (category.closes_link) category.allows = kAllButStraight;
  if (const auto value = entry.find("allows")) category.allows = read_set<Manoeuvre>(*value);
  if (category.closes_link && category.allows != kAllButStraight) {
    entry.source().fail("a sign that closes a link allows left, right and u-turn",
                        "Leave out \"allows\"");
  }
}

/// The catalogues of older benchmarks list these designs under other categories than the built-in
/// one does. Such a file may be given as an extension, and then moves them back.
bool may_change_category(std::string_view design) {
  constexpr Names<6> kMoved{"00130",
                            "us-straight-only",
                            "us-left-turn-only",
                            "us-right-turn-only",
                            "us-straight-or-left",
                            "us-straight-or-right"};
  return std::ranges::contains(kMoved, design);
}

}  // namespace

std::optional<int> Design::citynav_id() const {
  if (id.size() != 5 || id.find_first_not_of("0123456789") != std::string::npos)
    return std::nullopt;
  return std::stoi(id);
}

bool Category::fits(std::span<const Manoeuvre> exits) const {
  ManoeuvreSet offered;
  for (const Manoeuvre exit : exits) offered.insert(exit);
  if ((junction_only && exits.size() < 3) || !offered.includes(needs)) return false;
  if (closes_link) return exits.size() > 1;
  return allows == ManoeuvreSet::all() || (offered.intersects(allows) && !allows.includes(offered));
}

Catalogue Catalogue::built_in() {
  static const Catalogue kBuiltIn = [] {
    Catalogue catalogue;
    catalogue.extend({"the built-in catalogue", std::string(embedded::catalogue_json())});
    return catalogue;
  }();
  return kBuiltIn;
}

void Catalogue::extend(const TextFile& file) {
  with_json(file, [&](const JsonValue& root) {
    root.check_format();
    std::set<std::string> names;
    std::size_t designs = 0;
    for (const JsonValue& entry : root.at("categories").items()) {
      if (!names.insert(folded(entry.at("name").text())).second) {
        entry.source().fail("duplicate category " + excerpt(entry.at("name").text()),
                            "Join the two entries");
      }
      const auto listed = entry.find("designs");
      designs += listed ? listed->items().size() : 0;
      if (designs > kMaxDesigns) {
        entry.source().fail(formatted("over the limit of {} designs", kMaxDesigns), "List fewer");
      }
      merge(entry);
    }
  });
}

void Catalogue::merge(const JsonValue& entry) {
  refuse_unknown_keys(entry);
  const std::string name = folded(entry.at("name").text());
  auto category = std::ranges::find(categories_, name, &Category::name);
  if (category == categories_.end()) category = categories_.insert(category, {.name = name});
  read_rule(entry, *category);

  const auto designs = entry.find("designs");
  for (const JsonValue& item : designs ? designs->items() : std::vector<JsonValue>()) {
    Design design{item.at("id").id(), item.at("look").text()};
    if (const auto drawn = item.find("in_levels")) design.in_levels = drawn->boolean();
    const Category* owner = find_design(design.id);
    if (owner != nullptr && owner->name != name && !may_change_category(design.id)) {
      item.source().fail(
          formatted("the design id {} belongs to {}", excerpt(design.id), owner->name),
          "Choose another id");
    }
    for (Category& each : categories_)
      std::erase_if(each.designs, [&](const Design& old) { return old.id == design.id; });
    category->designs.push_back(std::move(design));
  }
  if (name.empty() || category->meaning.empty() || category->designs.empty()) {
    entry.source().fail("the category " + excerpt(name) + " is incomplete",
                        "Give it a name, a meaning and at least one design");
  }
  std::erase_if(categories_, [](const Category& each) { return each.designs.empty(); });
}

const Category* Catalogue::find(std::string_view name) const {
  const auto found = std::ranges::find(categories_, folded(name), &Category::name);
  return found == categories_.end() ? nullptr : &*found;
}

const Category* Catalogue::find_design(std::string_view id) const {
  const auto found = std::ranges::find_if(categories_, [&](const Category& category) {
    return std::ranges::contains(category.designs, id, &Design::id);
  });
  return found == categories_.end() ? nullptr : &*found;
}

std::vector<const Category*> Catalogue::search(std::string_view query) const {
  const std::string words = folded(query);
  const auto number = parse_number(query);
  std::vector<const Category*> found;
  for (const Category& category : categories_) {
    std::string text = category.name + ' ' + category.meaning;
    bool has_id = false;
    for (const Design& design : category.designs) {
      text += ' ' + design.look + ' ' + (design.citynav_id() ? "" : design.id);
      has_id = has_id || (number && design.citynav_id() == number);
    }
    text = '-' + folded(text);
    const auto starts_a_word = [&](const auto& word) {
      return text.contains('-' + std::string(std::string_view(word)));
    };
    if (has_id || std::ranges::all_of(std::views::split(words, '-'), starts_a_word))
      found.push_back(&category);
  }
  return found;
}

std::string Catalogue::to_text() const {
  std::vector<std::string> lines;
  lines.reserve(categories_.size());
  for (const Category& category : categories_) lines.push_back(json_text(to_json(category)));
  return formatted("{{\"format\":{},\"categories\":[\n{}\n]}}\n", kFormatVersion,
                   joined(lines, ",\n"));
}

Json to_json(const Category& category) {
  Json designs = Json::array();
  Json citynav_ids = Json::array();
  for (const Design& design : category.designs) {
    designs.push_back({{"id", design.id}, {"look", design.look}});
    if (!design.in_levels) designs.back()["in_levels"] = false;
    if (const auto id = design.citynav_id()) citynav_ids.push_back(*id);
  }
  return {{"name", category.name},
          {"citynav_ids", citynav_ids},
          {"meaning", category.meaning},
          {"allows", category.allows.names()},
          {"binds", category.binds.names()},
          {"closes_link", category.closes_link},
          {"needs", category.needs.names()},
          {"junction_only", category.junction_only},
          {"designs", designs}};
}

}  // namespace rulenav
