#include "rulenav/core/json.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <spanstream>

#include "rulenav/core/text.h"
#include "rulenav/core/version.h"

namespace rulenav {

/// The line on which an object or array opens, and the same for those inside it.
struct JsonOutline {
  std::size_t line = 0;
  std::map<std::string, JsonOutline> children;
};

namespace {

constexpr double kLargestExactInteger = 0x1p53;

/// A first pass that finds what the parser does not report: lines, depth and repeated keys.
class Outliner final : public nlohmann::json::json_sax_t {
 public:
  Outliner(std::string_view text, Source start)
      : text_(text), stream_(std::span(text)), here_(std::move(start)) {}

  JsonOutline outline() && {
    nlohmann::json::sax_parse(stream_, this);
    return std::move(root_);
  }

  bool null() override { return scalar(); }
  bool boolean(bool) override { return scalar(); }
  bool number_integer(number_integer_t) override { return scalar(); }
  bool number_unsigned(number_unsigned_t) override { return scalar(); }
  bool number_float(number_float_t, const string_t&) override { return scalar(); }
  bool string(string_t&) override { return scalar(); }
  bool binary(binary_t&) override { return scalar(); }
  bool start_object(std::size_t) override { return open(); }
  bool start_array(std::size_t) override { return open(); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool key(string_t& name) override {
    if (!open_.back().keys.insert(name).second) {
      here().fail(formatted("the key {} occurs twice", excerpt(name)), "Keep one of them");
    }
    open_.back().key = name;
    return true;
  }

  bool parse_error(std::size_t position, const std::string&,
                   const nlohmann::json::exception&) override {
    if (position > text_.size())
      here().fail("the JSON ends too early", "If the file was cut short, copy it again");
    constexpr std::size_t kShown = 30;
    const std::string_view end =
        trimmed(text_.substr(0, position).substr(position - std::min(position, kShown)));
    here().fail("this is not valid JSON, at " + excerpt(end),
                "Mend the line; JSON needs double quotes, and has no NaN or trailing commas");
  }

 private:
  struct Container {
    JsonOutline* outline;
    std::set<std::string> keys;
    std::string key;
    std::size_t items = 0;
  };

  const Source& here() {
    const std::size_t offset = stream_.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in);
    // The last character read belongs to the token, even if it is a line break.
    for (; counted_ + 1 < offset; ++counted_) here_.line += text_[counted_] == '\n' ? 1 : 0;
    return here_;
  }

  bool scalar() {
    if (!open_.empty()) ++open_.back().items;
    return true;
  }

  bool open() {
    if (open_.size() == kMaxJsonDepth) {
      here().fail(formatted("the JSON is nested more than {} deep", kMaxJsonDepth),
                  "Check that this is the right file");
    }
    JsonOutline* outline = &root_;
    if (!open_.empty()) {
      Container& parent = open_.back();
      const std::string key = parent.keys.empty() ? std::to_string(parent.items++) : parent.key;
      outline = &parent.outline->children[key];
    }
    outline->line = here().line;
    open_.push_back({outline});
    return true;
  }

  bool close() {
    open_.pop_back();
    return true;
  }

  std::string_view text_;
  std::ispanstream stream_;
  Source here_;
  std::size_t counted_ = 0;
  JsonOutline root_;
  std::vector<Container> open_;
};

/// Counts by the punctuation outside strings, so that a refusal builds nothing.
void check_size(std::string_view text, const Source& start) {
  std::size_t containers = 0;
  std::size_t commas = 0;
  bool in_string = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '"') in_string = !in_string;
    if (in_string) {
      i += text[i] == '\\' ? 1 : 0;
      continue;
    }
    containers += text[i] == '[' || text[i] == '{' ? 1 : 0;
    commas += text[i] == ',' ? 1 : 0;
    if (containers > kMaxJsonContainers || commas > kMaxJsonValues) {
      start.fail("the JSON is over the limit of a million lists and objects, or ten million values",
                 "Check that this is the right file; JSON Lines may have that many on each line");
    }
  }
}

void visit_text(std::string_view text, const Source& start, const JsonVisitor& visit) {
  check_size(text, start);
  const JsonOutline outline = Outliner(text, start).outline();
  const auto value = nlohmann::json::parse(text);
  visit(JsonValue(value, "", {start.file, std::max(start.line, outline.line)}, &outline));
}

void refuse_empty(const TextFile& file) {
  if (trimmed(file.text).empty()) {
    Source{file.name, 1}.fail("the file is empty", "Check the path, or copy the file again");
  }
}

}  // namespace

JsonValue::JsonValue(const nlohmann::json& value, std::string key, Source source,
                     const JsonOutline* outline)
    : value_(&value), key_(std::move(key)), source_(std::move(source)), outline_(outline) {}

JsonValue JsonValue::child(const nlohmann::json& value, const std::string& key,
                           std::string label) const {
  if (!value.is_structured()) return {value, std::move(label), source_, nullptr};
  const JsonOutline& outline = outline_->children.at(key);
  return {value, std::move(label), {source_.file, outline.line}, &outline};
}

void JsonValue::fail_expecting(std::string_view kind) const {
  source_.fail(
      formatted("{} should be {}, not {}", key_.empty() ? "this" : excerpt(key_), kind,
                value_->is_structured() ? formatted("an {}", value_->type_name())
                                        : excerpt(value_->is_string() ? text() : value_->dump())),
      "Mend the value");
}

std::optional<JsonValue> JsonValue::find(std::initializer_list<std::string_view> keys) const {
  if (!value_->is_object()) fail_expecting("an object");
  for (const std::string_view key : keys) {
    auto member = value_->find(key);
    if (member == value_->end()) {
      const std::string wanted = folded(key);
      member = value_->begin();
      while (member != value_->end() && folded(member.key()) != wanted) ++member;
    }
    if (member != value_->end() && !member->is_null())
      return child(*member, member.key(), member.key());
  }
  return std::nullopt;
}

JsonValue JsonValue::at(std::initializer_list<std::string_view> keys) const {
  if (auto value = find(keys)) return *std::move(value);
  source_.fail(formatted("\"{}\" is missing", joined(keys, "\" or \"")),
               "Add it, or check that this is the right file");
}

std::vector<JsonValue> JsonValue::items() const {
  if (!value_->is_array()) fail_expecting("a list");
  std::vector<JsonValue> items;
  items.reserve(value_->size());
  for (const auto& item : *value_) items.push_back(child(item, std::to_string(items.size()), key_));
  return items;
}

std::vector<JsonValue> JsonValue::members() const {
  if (!value_->is_object()) fail_expecting("an object");
  std::vector<JsonValue> members;
  for (const auto& [key, member] : value_->items()) members.push_back(child(member, key, key));
  return members;
}

std::string JsonValue::text() const {
  if (!value_->is_string()) fail_expecting("text");
  return value_->get<std::string>();
}

std::string JsonValue::id() const {
  if (value_->is_number_integer()) return value_->dump();
  if (value_->is_number()) return std::to_string(integer());
  if (!value_->is_string() || trimmed(text()).empty()) fail_expecting("an id");
  return std::string(canonical_id(text()));
}

double JsonValue::number() const {
  if (value_->is_number()) return value_->get<double>();
  if (const auto value = value_->is_string() ? parse_number(text()) : std::nullopt) return *value;
  fail_expecting("a number");
}

std::int64_t JsonValue::integer() const {
  const double value = number();
  if (value != std::floor(value) || std::abs(value) > kLargestExactInteger)
    fail_expecting("a whole number");
  return static_cast<std::int64_t>(value);
}

bool JsonValue::boolean() const {
  if (value_->is_boolean()) return value_->get<bool>();
  const std::string word = folded(value_->is_string() ? text() : value_->dump());
  if (word != "true" && word != "false") fail_expecting("true or false");
  return word == "true";
}

void JsonValue::check_format() const { check_format_up_to(kFormatVersion); }

void JsonValue::check_format_up_to(int newest) const {
  if (const auto format = find("format"); format && format->integer() > newest) {
    source_.fail(formatted("this is format {}, and this rulenav reads up to format {}",
                           format->integer(), newest),
                 "Upgrade rulenav");
  }
}

void with_json(const TextFile& file, const JsonVisitor& visit) {
  refuse_empty(file);
  visit_text(file.text, {file.name, 1}, visit);
}

void for_each_record(const TextFile& file, const JsonVisitor& visit) {
  refuse_empty(file);
  const std::string_view text = trimmed(file.text);
  if (text.starts_with('[')) {
    with_json(file, [&](const JsonValue& array) { std::ranges::for_each(array.items(), visit); });
  } else if (trimmed(text.substr(0, text.find('\n'))) == "{") {
    with_json(file, visit);
  } else {
    std::string_view rest = file.text;
    for (std::size_t number = 1; !rest.empty(); ++number) {
      const std::string_view line = take_line(rest);
      if (!trimmed(line).empty()) visit_text(line, {file.name, number}, visit);
    }
  }
}

std::string json_text(const Json& value, int indent) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

Json parsed_json(std::string_view text) { return Json::parse(text, nullptr, false); }

Json plain_number(double value) {
  const bool whole = value == std::floor(value) && std::abs(value) <= kLargestExactInteger;
  return whole ? Json(static_cast<std::int64_t>(value)) : Json(value);
}

}  // namespace rulenav
