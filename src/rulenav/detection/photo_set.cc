#include "rulenav/detection/photo_set.h"

#include <map>
#include <ranges>

#include "rulenav/core/table.h"

namespace rulenav {
namespace {

constexpr std::size_t kMaxSignsAPhoto = 1000;

enum Column : std::uint8_t { kFile, kX0, kY0, kX1, kY1, kId, kRule };

cv::Rect2d box_between(double x0, double y0, double x1, double y1, const Source& source) {
  if (x1 <= x0 || y1 <= y0) source.fail("the box has no area", "Give x0, y0, x1 and y1, in pixels");
  return {x0, y0, x1 - x0, y1 - y0};
}

cv::Rect2d box_of(const Row& row) {
  return box_between(row.number(kX0), row.number(kY0), row.number(kX1), row.number(kY1),
                     row.source());
}

const Category& category_named(std::string_view name, const Catalogue& catalogue,
                               const Source& source) {
  if (const Category* category = catalogue.find(folded(name))) return *category;
  source.fail(excerpt(name) + " is no category", "See `rulenav rules`, or add a --catalogue");
}

TrueSign label_of(const Row& row, const Catalogue& catalogue) {
  TrueSign label;
  if (!(row.text(kX0) + row.text(kY0) + row.text(kX1) + row.text(kY1)).empty())
    label.box = box_of(row);
  if (!row.text(kId).empty()) {
    label.category = catalogue.find_design(formatted("{:05}", row.number(kId)));
    if (label.category == nullptr)
      row.source().fail(excerpt(row.text(kId)) + " is no CityNav id", "Give 0 to 176, or nothing");
  }
  if (folded(row.text(kRule)) != "none") {
    label.rule = &category_named(row.text(kRule), catalogue, row.source());
    if (!label.rule->restricts(Traveller::kCar)) label.rule = nullptr;
  }
  return label;
}

SignReading reading_of(const JsonValue& sign, const Catalogue& catalogue) {
  const std::vector<JsonValue> box = sign.at("box").items();
  if (box.size() != 4) sign.source().fail("a box needs four numbers", "Give x0, y0, x1 and y1");
  SignReading reading{box_between(box[0].number(), box[1].number(), box[2].number(),
                                  box[3].number(), sign.source())};
  if (is_in_shares(reading.box))
    sign.source().fail("this box is in shares of the picture", "Give it in pixels");
  if (const auto name = sign.find("category"))
    reading.category = &category_named(name->text(), catalogue, name->source());
  if (const auto confidence = sign.find("confidence")) reading.confidence = confidence->number();
  if (const auto back = sign.find("back")) reading.back = back->boolean();
  return reading;
}

void check_count(std::size_t signs, const Source& source) {
  if (signs <= kMaxSignsAPhoto) return;
  source.fail(formatted("a photo has over {} signs", kMaxSignsAPhoto), "List fewer");
}

/// Calls `visit` for each row, whose photo is there.
void for_each_box(const fs::path& table, std::span<const ColumnNames> further,
                  const std::function<void(const Row&)>& visit) {
  TableLayout layout{
      {{"file", "filename", "image"}, {"x0"}, {"y0"}, {"x1"}, {"y1"}},
      [](std::string_view cell) { return is_image_name(cell) || parse_number(cell); }};
  layout.columns.append_range(further);
  if (!further.empty()) layout.optional = {kId};
  for_each_row(read_text(table), layout, [&](const Row& row) {
    if (!fs::is_regular_file(table.parent_path() / row.text(kFile)))
      row.source().fail(excerpt(row.text(kFile)) + " is not there", "Put it beside the labels");
    visit(row);
  });
}

}  // namespace

std::vector<LabelledPhoto> read_photo_set(fs::path path, const Catalogue& catalogue) {
  if (fs::is_directory(path)) path /= "labels.csv";
  std::map<std::string, LabelledPhoto> photos;
  for_each_box(path, std::array{ColumnNames{"citynav-id"}, ColumnNames{"rule"}},
               [&](const Row& row) {
                 LabelledPhoto& photo = photos[row.text(kFile)];
                 photo.file = path.parent_path() / row.text(kFile);
                 std::vector<TrueSign>& signs = photo.signs;
                 if (folded(row.text(kRule)) != "no-sign")
                   signs.push_back(label_of(row, catalogue));
                 check_count(signs.size(), row.source());
                 if (signs.size() > 1 && !(signs.front().box && signs.back().box)) {
                   row.source().fail("this photo has several signs, and one has no box",
                                     "Give each its box");
                 }
               });
  if (photos.empty()) Source{path}.fail("it labels no photo", "Add a row for each sign");
  if (const fs::path ignore = path.parent_path() / "ignore.csv"; fs::exists(ignore)) {
    for_each_box(ignore, {}, [&](const Row& row) {
      const auto photo = photos.find(row.text(kFile));
      if (photo == photos.end()) return;
      photo->second.ignored.push_back(box_of(row));
      check_count(photo->second.ignored.size(), row.source());
    });
  }
  return photos | std::views::values | std::views::as_rvalue | std::ranges::to<std::vector>();
}

std::vector<std::vector<SignReading>> read_readings(const TextFile& file,
                                                    std::span<const LabelledPhoto> photos,
                                                    const Catalogue& catalogue,
                                                    std::vector<ModelUse>& models) {
  std::map<fs::path, std::vector<SignReading>> by_name;
  for_each_record(file, [&](const JsonValue& line) {
    const fs::path name = fs::path(line.at("image").text()).filename();
    const auto [entry, is_new] = by_name.try_emplace(name);
    if (!is_new)
      line.source().fail(excerpt(name.string()) + " comes twice", "Keep one line a name");
    for (const JsonValue& sign : line.at("signs").items())
      entry->second.push_back(reading_of(sign, catalogue));
    check_count(entry->second.size(), line.source());
    const auto named = models.empty() ? line.find("models") : std::nullopt;
    for (const JsonValue& model : named ? named->members() : std::vector<JsonValue>()) {
      models.push_back({folded(model.key()), model.text()});
    }
  });
  std::vector<std::vector<SignReading>> readings;
  for (const LabelledPhoto& photo : photos) {
    auto signs = by_name.extract(photo.file.filename());
    if (!signs) {
      Source{file.name}.fail("it has no line for " + excerpt(photo.file.filename().string()),
                             "Read every photo of the set, each under a name of its own");
    }
    std::ranges::stable_sort(signs.mapped(), std::greater(), &SignReading::confidence);
    readings.push_back(std::move(signs.mapped()));
  }
  return readings;
}

}  // namespace rulenav
