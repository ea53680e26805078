#pragma once

#include <cstdint>
#include <functional>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rulenav/core/error.h"
#include "rulenav/core/files.h"

namespace rulenav {

/// For writing: keys stay in the order in which they were set.
using Json = nlohmann::ordered_json;

inline constexpr std::size_t kMaxJsonDepth = 64;
/// Of one document, or one line of JSON Lines. In memory a value is many times the size of its
/// text.
inline constexpr std::size_t kMaxJsonContainers = 1'000'000;
inline constexpr std::size_t kMaxJsonValues = 10'000'000;

struct JsonOutline;

/// A value read from a user's JSON file. It knows its line, so every accessor fails with file, line
/// and remedy. Keys match in any letter case, and numbers may be quoted.
/// It is valid only within the callback that received it.
class JsonValue {
 public:
  JsonValue(const nlohmann::json& value, std::string key, Source source,
            const JsonOutline* outline);

  const Source& source() const { return source_; }
  const std::string& key() const { return key_; }
  const nlohmann::json& raw() const { return *value_; }

  /// The first of `keys` that is present and not null.
  std::optional<JsonValue> find(std::initializer_list<std::string_view> keys) const;
  std::optional<JsonValue> find(std::string_view key) const { return find({key}); }
  JsonValue at(std::initializer_list<std::string_view> keys) const;
  JsonValue at(std::string_view key) const { return at({key}); }

  std::vector<JsonValue> items() const;
  std::vector<JsonValue> members() const;

  std::string text() const;
  /// A text or a whole number, as text: 12, 12.0 and "12" are one id.
  std::string id() const;
  double number() const;
  std::int64_t integer() const;
  bool boolean() const;

  /// Refuses an object whose "format" is newer than this program.
  void check_format() const;
  void check_format_up_to(int newest) const;

 private:
  JsonValue child(const nlohmann::json& value, const std::string& key, std::string label) const;
  [[noreturn]] void fail_expecting(std::string_view kind) const;

  const nlohmann::json* value_;
  std::string key_;
  Source source_;
  const JsonOutline* outline_;
};

using JsonVisitor = std::function<void(const JsonValue&)>;

/// Visits the one value that the file holds.
void with_json(const TextFile& file, const JsonVisitor& visit);

/// Visits each line of JSON Lines, each item of one array, or one object spread over many lines.
void for_each_record(const TextFile& file, const JsonVisitor& visit);

/// On one line, or else indented. Bytes that are not UTF-8, as a path may hold, become U+FFFD.
std::string json_text(const Json& value, int indent = -1);
/// For what rulenav itself wrote. The result `is_discarded` if the text is no JSON.
Json parsed_json(std::string_view text);

/// A whole number as 12 rather than 12.0, for readers that parse it as an integer.
Json plain_number(double value);

}  // namespace rulenav
