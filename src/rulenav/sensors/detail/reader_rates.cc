#include "rulenav/sensors/detail/reader_rates.h"

#include "rulenav/detection/builtin_reader.h"
#include "rulenav/panoramas/pictures.h"

namespace rulenav {
namespace embedded {
std::string_view reader_rates_json();
}

namespace {

constexpr std::array kPixelSteps{4, 5, 6, 8, 11, 15, 22};
/// The slopes between which a thing is level with the camera, and not above or below it.
constexpr std::array kLevelSlopes{-0.2, 0.55};
constexpr double kFewestInACell = 12;
constexpr std::string_view kRight = "right";
constexpr std::string_view kBack = "back";

bool is_restriction(const SignReading& sign) {
  return sign.category != nullptr && sign.category->allows != ManoeuvreSet::all();
}

SignReading reading_of(const cv::Rect2d& box, const Category* category, double confidence) {
  return {box,
          category,
          category != nullptr ? &category->designs.front() : nullptr,
          confidence,
          {{category, confidence}}};
}

/// Of a plate in a picture, in pixels.
struct Outline {
  explicit Outline(const Corners& corners)
      : centre((corners[0] + corners[1] + corners[2] + corners[3]) / 4),
        width((corners[1].x + corners[2].x - corners[0].x - corners[3].x) / 2),
        height((corners[2].y + corners[3].y - corners[0].y - corners[1].y) / 2),
        taper((corners[3].y - corners[0].y - corners[2].y + corners[1].y) / height) {}

  Corners corners() const {
    const double left = height * (1 + taper / 2) / 2;
    const double right = height * (1 - taper / 2) / 2;
    return {centre + cv::Point2d(-width / 2, -left), centre + cv::Point2d(width / 2, -right),
            centre + cv::Point2d(width / 2, right), centre + cv::Point2d(-width / 2, left)};
  }

  cv::Point2d centre;
  double width;
  double height;
  double taper;  ///< By what share the left edge is the higher.
};

cv::Point2d middle_of(const Camera& camera) {
  return cv::Point2d(camera.size.width, camera.size.height) / 2;
}

}  // namespace

const ReaderRates& ReaderRates::built_in() {
  static const ReaderRates kRates(parsed_json(embedded::reader_rates_json()));
  return kRates;
}

ReaderRates::ReaderRates(const Json& stored)
    : recurrence_(stored.at("recurrence")),
      views_(stored.at("views")),
      boxes_(stored.at("boxes")),
      centre_errors_(stored.at("centre_errors")),
      width_errors_(stored.at("width_errors")),
      height_errors_(stored.at("height_errors")),
      tapers_(stored.at("tapers")) {
  for (const auto& [key, cell] : stored.at("cells").items()) cells_[key] = {cell.at(0), cell.at(1)};
  for (const auto& [sky, strays] : stored.at("strays").items()) {
    for (const Json& each : strays)
      strays_[sky].push_back({each.at(0), each.at(1), each.at(2), each.at(3), each.at(4)});
  }
}

Json ReaderRates::to_json() const {
  Json json{{"views", views_},
            {"recurrence", outcomes_.empty() ? recurrence_ : rounded(fitted_recurrence(), 3)},
            {"boxes", boxes_},
            {"centre_errors", rounded(centre_errors_, 1)},
            {"width_errors", rounded(width_errors_, 1)},
            {"height_errors", rounded(height_errors_, 1)},
            {"tapers", {rounded(tapers_[0], 1), rounded(tapers_[1], 1), rounded(tapers_[2], 1)}},
            {"cells", Json::object()},
            {"strays", Json::object()}};
  for (const auto& [key, cell] : cells_) {
    Json readings = Json::object();
    for (const auto& [name, tally] : cell.readings)
      readings[name] = {plain_number(tally.first), rounded(tally.second, 2)};
    json["cells"][key] = {plain_number(cell.things), readings};
  }
  for (const auto& [sky, strays] : strays_) {
    for (const auto& [category, confidence, x, y, side] : strays)
      json["strays"][sky].push_back(
          {category, rounded(confidence, 2), rounded(x, 2), rounded(y, 2), rounded(side, 3)});
  }
  return json;
}

double ReaderRates::fitted_recurrence() const {
  const auto rate = [&](const std::string& key) {
    const Cell& cell = cells_.at(key);
    const auto right = cell.readings.find(std::string(kRight));
    return right == cell.readings.end() ? 0 : right->second.first / cell.things;
  };
  // Covariances over pairs of views: as counted, and if both always went by the same luck.
  double counted = 0;
  double greatest = 0;
  for (const auto& views : outcomes_ | std::views::values) {
    for (std::size_t i = 0; i < views.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j) {
        const double a = rate(views[i].first);
        const double b = rate(views[j].first);
        counted += ((views[i].second ? 1 : 0) - a) * ((views[j].second ? 1 : 0) - b);
        greatest += std::min(a, b) - a * b;
      }
    }
  }
  return greatest > 0 ? std::sqrt(std::clamp(counted / greatest, 0.0, 1.0)) : 0;
}

std::string ReaderRates::key_of(const ThingInView& thing, std::string_view kind, Sky sky) {
  if (thing.slope < kLevelSlopes[0] || thing.slope > kLevelSlopes[1])
    return formatted("{} {} steep", kind, name_of(sky));
  const double side = std::min(thing.box.width, thing.box.height);
  const auto above = std::ranges::upper_bound(kPixelSteps, side);
  return formatted("{} {} {}px", kind, name_of(sky),
                   above == kPixelSteps.begin() ? 0 : *(above - 1));
}

const ReaderRates::Cell* ReaderRates::cell_of(const ThingInView& thing, Sky sky) const {
  const std::string_view like = thing.category != nullptr ? "restriction" : "decoy";
  for (const std::string& key :
       {key_of(thing, thing.kind, sky), key_of(thing, thing.kind, Sky::kDay),
        key_of(thing, like, Sky::kDay)}) {
    const auto cell = cells_.find(key);
    if (cell != cells_.end() && cell->second.things >= kFewestInACell) return &cell->second;
  }
  return nullptr;
}

void ReaderRates::add(std::span<const ThingInView> things, std::span<const SignReading> readings,
                      const Camera& camera, Sky sky) {
  ++views_[std::string(name_of(sky))];
  std::vector<const SignReading*> left;
  for (const SignReading& reading : readings) left.push_back(&reading);
  for (const ThingInView& thing : things) {
    const std::string key = key_of(thing, thing.kind, sky);
    Cell& cell = cells_[key];
    ++cell.things;
    if (thing.category != nullptr) outcomes_[{thing.id, sky}].emplace_back(key, false);
    // The camera's pitch shifts every box up or down, by up to this many pixels.
    const double slack = 0.06 * camera.focal_length();
    const auto gap = [&](const SignReading* reading) {
      const cv::Point2d offset = centre_of(reading->box) - centre_of(thing.box);
      return std::abs(offset.x) / (2 + thing.box.width / 2) +
             std::abs(offset.y) / (slack + thing.box.height) +
             std::abs(std::log(reading->box.height / thing.box.height)) +
             (reading->category == thing.category ? 0 : 0.3);
    };
    const auto nearest = std::ranges::min_element(left, {}, gap);
    if (nearest == left.end() || gap(*nearest) > 1.6) continue;
    const SignReading& reading = **nearest;
    left.erase(nearest);
    const bool is_right = thing.category != nullptr && reading.category == thing.category;
    std::string name = is_restriction(reading) ? reading.category->name : "unknown";
    if (reading.back) name = kBack;
    auto& [count, confidences] = cell.readings[is_right ? std::string(kRight) : name];
    ++count;
    confidences += reading.confidence;
    if (!is_right) continue;
    outcomes_[{thing.id, sky}].back().second = true;
    add_errors(thing, reading);
  }
  for (const SignReading* reading : left) {
    if (!is_restriction(*reading)) continue;
    const cv::Point2d place = (centre_of(reading->box) - middle_of(camera)) / camera.focal_length();
    strays_[std::string(name_of(sky))].push_back({reading->category->name, reading->confidence,
                                                  place.x, place.y,
                                                  reading->box.height / camera.focal_length()});
  }
}

void ReaderRates::add_errors(const ThingInView& thing, const SignReading& reading) {
  // A reading far from the thing is of its neighbour, and one at the edge is of a part of it.
  constexpr double kLargestError = 0.4;
  const Outline truth(thing.corners);
  if (!reading.corners || thing.box.width < 0.95 * truth.width) return;
  const Outline read(*reading.corners);
  const double wider = std::log(read.width / truth.width);
  const double higher = std::log(read.height / truth.height);
  const double aside = read.centre.x - truth.centre.x;
  if (!(std::max({std::abs(wider), std::abs(higher), std::abs(aside) / truth.width}) <
        kLargestError))
    return;
  ++boxes_;
  centre_errors_ += aside * aside;
  width_errors_ += truth.height * wider * wider;
  height_errors_ += truth.height * higher * higher;
  tapers_[0] += truth.height * truth.taper * truth.taper;
  tapers_[1] += truth.height * truth.taper * read.taper;
  tapers_[2] += truth.height * read.taper * read.taper;
}

Corners ReaderRates::noisy_corners(const ThingInView& thing, Random& random) const {
  Outline outline(thing.corners);
  const auto error = [&, weights = boxes_ * outline.height](double squares) {
    return std::sqrt(squares / weights) * random.normal();
  };
  outline.centre +=
      std::sqrt(centre_errors_ / boxes_) * cv::Point2d{random.normal(), random.normal()};
  outline.width *= std::exp(error(width_errors_));
  outline.height *= std::exp(error(height_errors_));
  // A reader sees only a share of a plate's taper.
  const double seen = tapers_[1] / tapers_[0];
  outline.taper = seen * outline.taper + error(tapers_[2] - seen * tapers_[1]);
  return outline.corners();
}

std::vector<SignReading> ReaderRates::draw(std::span<const ThingInView> things,
                                           const Camera& camera, Sky sky,
                                           const Catalogue& catalogue, Random& random) const {
  std::vector<SignReading> readings;
  const auto box_about = [](cv::Point2d centre, cv::Size2d size) {
    return cv::Rect2d(centre - cv::Point2d(size) / 2, size);
  };
  for (const ThingInView& thing : things) {
    const Cell* cell = cell_of(thing, sky);
    if (cell == nullptr) continue;
    Random own(thing.id, name_of(sky));
    Random& luck = random.chance(recurrence_) ? own : random;
    // The luckiest are read rightly, and the least lucky are missed.
    const auto outcome = [&, drawn = luck.uniform(0, cell->things)] mutable {
      const auto right = cell->readings.find(std::string(kRight));
      if (right != cell->readings.end()) drawn -= right->second.first;
      if (drawn < 0) return right;
      return std::ranges::find_if(cell->readings, [&](const auto& each) {
        return each.first != kRight && (drawn -= each.second.first) < 0;
      });
    }();
    if (outcome == cell->readings.end()) continue;
    const auto& [name, tally] = *outcome;
    const Corners corners = noisy_corners(thing, random);
    const Outline outline(corners);
    // Most readings are surer than their mean, and a few far less sure.
    const double doubt = -(1 - tally.second / tally.first) * std::log(1 - luck.uniform());
    SignReading& reading = readings.emplace_back(reading_of(
        box_about(outline.centre, {outline.width, outline.height}),
        name == kRight ? thing.category : catalogue.find(name), 1 - std::min(doubt, 0.5)));
    reading.corners = corners;
    reading.back = name == kBack;
    reading.detail = wants_a_closer_look(thing.box) ? kFullDetail : 1;
  }
  const auto strays = strays_.find(std::string(name_of(sky)));
  if (strays == strays_.end()) return readings;
  // A Poisson process, with the mean number of a view.
  const double mean = static_cast<double>(strays->second.size()) / views_.at(strays->first);
  const auto wait = [&] { return -std::log(1 - random.uniform()); };
  double time = wait();
  while (time < mean) {
    time += wait();
    const Stray stray = random.pick(strays->second);
    const double side = stray.side * camera.focal_length();
    const cv::Point2d centre =
        middle_of(camera) + camera.focal_length() * cv::Point2d(stray.x, stray.y);
    if (centre.inside({{}, cv::Size2d(camera.size)}))
      readings.push_back(reading_of(box_about(centre, {side, side}), catalogue.find(stray.category),
                                    stray.confidence));
  }
  return readings;
}

}  // namespace rulenav
