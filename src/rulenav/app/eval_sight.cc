#include <print>

#include "rulenav/app/printing.h"
#include "rulenav/app/progress_bar.h"
#include "rulenav/app/shared_options.h"
#include "rulenav/camera/orientation.h"
#include "rulenav/core/version.h"
#include "rulenav/detection/sight_score.h"

namespace rulenav::app {
namespace {

struct EvalSightArguments {
  fs::path set;
  fs::path readings;
  bool true_boxes = false;
  std::optional<std::size_t> limit;
  bool json = false;
  SightArguments sight;
  Inputs inputs;
};

std::vector<LabelledPhoto> evenly_spaced(const std::vector<LabelledPhoto>& photos,
                                         std::size_t limit) {
  std::vector<LabelledPhoto> sample(std::min(limit, photos.size()));
  for (std::size_t i = 0; i < sample.size(); ++i)
    sample[i] = photos[i * photos.size() / sample.size()];
  return sample;
}

bool is_crop(const LabelledPhoto& photo) {
  return !photo.signs.empty() && !photo.signs.front().box;
}

std::vector<SignReading> read_one(const LabelledPhoto& photo, const SignReader& reader,
                                  bool true_boxes, SightTally& tally) {
  const Image image = decode_upright(read_encoded_image(photo.file));
  if (!true_boxes && !is_crop(photo)) return reader.read(image, tally);
  std::vector<SignReading> readings;
  for (const TrueSign& label : photo.signs) {
    const cv::Rect2d box = label.box.value_or(cv::Rect2d({}, cv::Size2d(image.size())));
    if (const auto sign = reader.read_box(image, box, tally)) readings.push_back(*sign);
  }
  return readings;
}

std::vector<std::vector<SignReading>> read_all(std::span<const LabelledPhoto> photos,
                                               const Catalogue& catalogue,
                                               const EvalSightArguments& arguments,
                                               SightTally& total) {
  PerceptionOptions options = arguments.sight.options();
  // No move is judged here.
  if (options.kind == SightKind::kCascade) options.kind = SightKind::kBuiltin;
  options.detection = !arguments.true_boxes && !std::ranges::all_of(photos, is_crop);
  const Perception perception(catalogue, Traveller::kCar, options);
  std::vector<std::vector<SignReading>> readings(photos.size());
  std::vector<SightTally> tallies(photos.size());
  const auto work = [&](std::size_t i) {
    readings[i] =
        read_one(photos[i], *perception.pipeline().reader, arguments.true_boxes, tallies[i]);
  };
  parallel_for(photos.size(), work, show_progress("photos"));
  total.models = perception.pipeline().models;
  for (const SightTally& tally : tallies) total += tally;
  return readings;
}

void print(const SightScore& score) {
  const auto row = [](std::string_view name, const SightScore::Share& share) {
    if (share.of == 0) return;
    const auto [low, high] = share.interval();
    std::println("{:<36}{:>6.1f}%{:>6} of {:<6}({:.1f} to {:.1f})", name,
                 100 * static_cast<double>(share.count) / static_cast<double>(share.of),
                 share.count, share.of, 100 * low, 100 * high);
  };
  std::println("\nRead rightly, by class");
  for (const auto& [name, share] : score.by_class) row(name, share);
  std::println("\nIn {} photos, with 95% intervals", score.photos);
  row("Signs found", score.found);
  row("Signs read rightly", score.right);
  row("Restrictions read rightly", score.restrictions_read);
  row("Restrictions taken for another", score.restrictions_misread);
  row("Restrictions missed", score.restrictions_missed);
  row("Other signs taken for a restriction", score.restrictions_invented);
  std::println("{:<43}{:>6}", "False boxes", score.false_boxes());
  std::println("{:<43}{:>6}", "Restrictions where no sign is labelled", score.stray_restrictions);
  const auto [low, high] = score.stray_interval();
  std::println("{:<43}{:>6.3f}{:10}({:.3f} to {:.3f})", "The same, a photo",
               static_cast<double>(score.stray_restrictions) / static_cast<double>(score.photos),
               "", low, high);
  if (score.ignored > 0)
    std::println("{:<43}{:>6}", "Not counted: on boxes of ignore.csv", score.ignored);
  if (score.backs > 0) std::println("{:<43}{:>6}", "Not counted: backs of signs", score.backs);
  if (const auto error = score.calibration_error())
    std::println("{:<36}{:>6.1f}%", "Calibration error", 100 * *error);
}

void run(const EvalSightArguments& arguments) {
  const Catalogue catalogue = arguments.inputs.read_catalogue();
  std::vector<LabelledPhoto> photos = read_photo_set(arguments.set, catalogue);
  if (arguments.limit) photos = evenly_spaced(photos, *arguments.limit);
  SightTally tally;
  const auto readings = arguments.readings.empty() ? read_all(photos, catalogue, arguments, tally)
                                                   : read_readings(read_text(arguments.readings),
                                                                   photos, catalogue, tally.models);
  SightScore score;
  for (std::size_t i = 0; i < photos.size(); ++i) score.add(photos[i], readings[i]);

  std::vector<std::string> labels;
  if (arguments.true_boxes) labels.emplace_back("the reader is given the true boxes");
  if (!arguments.json) {
    print_models(tally.models);
    print_labels(labels);
    print(score);
    return;
  }
  Json figures{{"format", kFormatVersion}, {"labels", labels}, {"models", to_json(tally.models)}};
  if (arguments.sight.chosen() == SightKind::kZeroShot)
    figures["seconds"] = to_json(tally)["seconds"];
  figures.update(to_json(score));
  std::println("{}", json_text(figures, 2));
}

}  // namespace

void add_eval_sight(Command& command) {
  auto& arguments = command.calls<EvalSightArguments>(run);
  command.path("SET", arguments.set, "A folder of photos with labels.csv, or that file").required();
  Option& sight = arguments.sight.bind_reader(command);
  Option& true_boxes = command.flag("--true-boxes", arguments.true_boxes,
                                    "Skip the detector, and read the labelled boxes");
  Option& readings = command.path("--readings", arguments.readings,
                                  "Score any other reader, by lines such as `rulenav read` prints");
  readings.excludes(sight);
  readings.excludes(true_boxes);
  command.number("--limit", arguments.limit, 1, 1e9, "Score only N photos, evenly spaced");
  command.flag("--json", arguments.json, "Print JSON");
  arguments.inputs.bind_catalogues(command);
}

}  // namespace rulenav::app
