#include "rulenav/recording/detail/pose_header.h"

#include <algorithm>
#include <optional>
#include <ranges>

#include "rulenav/core/geometry.h"
#include "rulenav/core/text.h"

namespace rulenav::pose_table {
namespace {

using Words = std::vector<std::string>;

constexpr std::size_t kMostLinesAbove = 100;
constexpr std::size_t kLongestHeader = 1U << 16U;

/// By column, folded.
const std::vector<ColumnNames>& names() {
  static const std::vector<ColumnNames> kNames{
      {"time", "t", "timestamp", "stamp", "seconds", "field-header-stamp", "header-stamp"},
      {"x", "tx", "px"},
      {"y", "ty", "py"},
      {"z", "tz", "pz"},
      {"qx"},
      {"qy"},
      {"qz"},
      {"qw"},
      {"yaw", "theta"},
      {"heading", "bearing", "course"},
      {"lat", "latitude"},
      {"lng", "lon", "long", "longitude"},
      {"accuracy", "horizontal-accuracy", "horizontalaccuracy", "h-acc", "hacc", "eph"},
      {"frame"}};
  return kNames;
}

enum class Quantity : std::uint8_t { kDuration, kLength, kAngle, kCount };

struct Unit {
  std::string_view name;
  Quantity quantity;
  double size;  ///< In seconds, metres or degrees.
};

const Unit* unit_named(std::string_view name) {
  using enum Quantity;
  constexpr double kRadian = 1 / kRadiansPerDegree;
  static constexpr auto kUnits = std::to_array<Unit>({{"s", kDuration, 1},
                                                      {"sec", kDuration, 1},
                                                      {"seconds", kDuration, 1},
                                                      {"ms", kDuration, 1e-3},
                                                      {"us", kDuration, 1e-6},
                                                      {"µs", kDuration, 1e-6},
                                                      {"ns", kDuration, 1e-9},
                                                      {"m", kLength, 1},
                                                      {"metres", kLength, 1},
                                                      {"meters", kLength, 1},
                                                      {"cm", kLength, 0.01},
                                                      {"mm", kLength, 0.001},
                                                      {"km", kLength, 1000},
                                                      {"ft", kLength, 0.3048},
                                                      {"deg", kAngle, 1},
                                                      {"degrees", kAngle, 1},
                                                      {"°", kAngle, 1},
                                                      {"rad", kAngle, kRadian},
                                                      {"radians", kAngle, kRadian}});
  const auto* unit = std::ranges::find(kUnits, name, &Unit::name);
  return unit == kUnits.end() ? nullptr : unit;
}

Quantity quantity_of(Column column) {
  if (column == kTime) return Quantity::kDuration;
  if (column <= kZ || column == kAccuracy) return Quantity::kLength;
  return column >= kYaw && column <= kLng ? Quantity::kAngle : Quantity::kCount;
}

/// Of a name such as "p_RS_R_x", "pose.orientation.w" or "gps_lat".
std::optional<Column> column_by_parts(const Words& words) {
  const auto has = [&](std::initializer_list<std::string_view> any) {
    return std::ranges::find_first_of(words, any) != words.end();
  };
  if (words.size() < 2 || has({"twist", "velocity", "covariance", "std", "error", "sigma"}))
    return std::nullopt;
  const std::size_t axis = words.back().size() == 1 ? std::string_view("xyzw").find(words.back())
                                                    : std::string_view::npos;
  if (axis <= 3 && has({"q", "quat", "quaternion", "orientation", "rotation", "rot"}))
    return static_cast<Column>(kQx + axis);
  if (axis <= 2 && has({"p", "pos", "position", "translation"}))
    return static_cast<Column>(kX + axis);
  for (const Column column : {kLat, kLng}) {
    if (has({"field", "gps", "gnss", "fix", "position"}) &&
        std::ranges::contains(names()[column], words.back()))
      return column;
  }
  return std::nullopt;
}

/// What one cell of a header says.
struct Label {
  std::optional<Column> column;
  std::string unit;
  int rank = 0;  ///< Of two labels for one column, the higher counts.

  explicit Label(std::string_view cell) {
    std::string name = folded(cell);
    if (const std::size_t open = name.find_first_of("[("); open != std::string::npos) {
      unit = name.substr(open + 1, name.find_first_of("])") - open - 1);
      name.erase(open);
    }
    std::ranges::replace_if(
        name, [](char c) { return std::string_view("./%#:").contains(c); }, '-');
    Words words;
    for (const auto word : name | std::views::split('-')) {
      if (!word.empty()) words.emplace_back(std::string_view(word));
    }
    if (unit.empty() && words.size() > 1 && unit_named(words.back()) != nullptr) {
      unit = words.back();
      words.pop_back();
    }
    name = joined(words, "-");
    const auto own = std::ranges::find_if(
        names(), [&](const ColumnNames& each) { return std::ranges::contains(each, name); });
    column =
        own == names().end() ? column_by_parts(words) : static_cast<Column>(own - names().begin());
    // rostopic's first column is when the message came, and its stamp is when it was true.
    if (own != names().end()) rank = name.ends_with("header-stamp") ? 2 : 1;
  }

  double scale(Column own, const Source& source) const {
    if (unit.empty() || quantity_of(own) == Quantity::kCount) return 1;
    const Unit* known = unit_named(unit);
    if (known == nullptr || known->quantity != quantity_of(own)) {
      source.fail(formatted("{} is no unit of `{}` that is known", excerpt(unit), names()[own][0]),
                  "Use s, ms, us or ns; m, cm, mm, km or ft; deg or rad");
    }
    return own == kYaw ? known->size * kRadiansPerDegree : known->size;
  }
};

char separator_in(std::string_view line) {
  for (const char separator : {'\t', ';', '|'}) {
    if (line.contains(separator)) return separator;
  }
  return line.contains(',') ? ',' : ' ';
}

/// A unit in brackets belongs to the name before it, even where spaces separate the cells.
Words cells_of(std::string_view line) {
  const char separator = separator_in(line);
  Words cells;
  for (const std::string& cell : rulenav::cells_of(line, separator)) {
    const bool is_unit = separator == ' ' && !cells.empty() && cell.find_first_of("[(") == 0;
    (is_unit ? cells.back() : cells.emplace_back()) += cell;
  }
  return cells;
}

/// Without what may stand before the names in a comment, as in "# columns: t x y".
Words header_cells(std::string_view line) {
  if (!line.starts_with('#')) return cells_of(line);
  const std::size_t colon = line.find(": ");
  return cells_of(trimmed(line.substr(colon == std::string_view::npos ? 1 : colon + 1)));
}

/// The cells in the layout's names. None unless they name a time and a position.
std::optional<std::pair<Words, Header>> understood(const Words& cells, const Source& source) {
  const std::vector<Label> labels(cells.begin(), cells.end());
  std::array<const Label*, kColumns> chosen{};
  for (const Label& label : labels) {
    if (!label.column) continue;
    const Label*& own = chosen.at(*label.column);
    if (own == nullptr || label.rank > own->rank) own = &label;
  }
  Header header{.is_named = true, .by_frame = chosen[kTime] == nullptr};
  if (header.by_frame) std::swap(chosen[kTime], chosen[kFrame]);
  if (chosen[kTime] == nullptr || (chosen[kX] == nullptr && chosen[kLat] == nullptr))
    return std::nullopt;
  Words standard(cells.size(), "unused");
  for (const auto [column, label] : std::views::enumerate(chosen)) {
    if (label == nullptr) continue;
    standard[label - labels.data()] = names()[column][0];
    header.scales.at(column) = label->scale(static_cast<Column>(column), source);
  }
  return std::pair(standard, header);
}

}  // namespace

TableLayout layout() {
  return {names(), is_number, {std::from_range, std::views::iota(1UZ, std::size_t{kColumns})}};
}

Header standardise_header(TextFile& file) {
  std::vector<std::string_view> above;
  std::string_view first_row;
  for (std::string_view rest = file.text; !rest.empty() && above.size() < kMostLinesAbove;) {
    const std::string_view line = take_line(rest).substr(0, kLongestHeader);
    const Words cells = cells_of(line);
    if (!line.starts_with('#') && cells.size() > 2 && std::ranges::count_if(cells, is_number) > 1 &&
        (separator_in(line) != ' ' || is_number(cells[0]))) {
      first_row = line;
      break;
    }
    above.push_back(line);
  }
  const std::size_t width = cells_of(first_row).size();
  for (const auto [index, line] : above | std::views::enumerate | std::views::reverse) {
    const Words cells = header_cells(line);
    const bool is_comment = line.starts_with('#');
    const auto found = understood(cells, {file.name, index + 1UZ});
    // A comment may only speak of the columns.
    if (!found || (is_comment && cells.size() != width && separator_in(line) == ' ')) continue;
    const std::string separator(1, separator_in(is_comment ? first_row : line));
    file.text.replace(std::to_address(line.begin()) - file.text.data(), line.size(),
                      joined(found->first, separator));
    return found->second;
  }
  for (const auto [index, line] : above | std::views::enumerate) {
    if (width == 0 || header_cells(line).size() != width || separator_in(line) == ' ') continue;
    Source{file.name, index + 1UZ}.fail(
        "the header does not name a time and a position",
        "Name the columns, such as time,x,y,yaw or time,lat,lng or time,x,y,z,qx,qy,qz,qw");
  }
  Header tum;
  tum.scales.fill(1);
  return tum;
}

}  // namespace rulenav::pose_table
