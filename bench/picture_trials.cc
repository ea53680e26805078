// The parts of the picture benchmark that need the library rather than the program:
//   post GRAPH OUT          makes a benchmark with a restricting sign before every link
//   spoil BENCH PANORAMAS   injects it with SigLIP and a third of the signs spoiled
//   speed BENCH PANORAMA    times views of a photograph, and of rendered streets
//   read SIGHT PANORAMA     times a reader on views of a photograph, uncached
//   frames SET              times the built-in reader on labelled photographs
//   road MODEL PICTURE      gives the rows of a SegFormer's road mask
//   mixture FILE            fits the mixture to a JSON list of scores

#include <nlohmann/json.hpp>
#include <opencv2/imgproc.hpp>

#include "rulenav/benchmark/benchmark_io.h"
#include "rulenav/camera/projection.h"
#include "rulenav/core/hash.h"
#include "rulenav/core/random.h"
#include "rulenav/detection/builtin_reader.h"
#include "rulenav/detection/photo_set.h"
#include "rulenav/inject/injection.h"
#include "rulenav/sensors/camera_sight.h"
#include "rulenav/sensors/perception.h"
#include "rulenav/streets/graph_io.h"
#include "rulenav/zero_shot/mpsi_models.h"
#include "timing.h"
#include "trial.h"

namespace rulenav {
namespace {

/// Any that restricts a car: these signs are to be looked at, not obeyed.
std::pair<const Category*, Design> any_sign(const Catalogue& catalogue, Random& random) {
  for (;;) {
    const Category& category = catalogue.categories()[random.below(catalogue.categories().size())];
    if (!category.restricts(Traveller::kCar)) continue;
    const auto designs =
        category.designs | std::views::filter(&Design::in_levels) | std::ranges::to<std::vector>();
    return {&category, random.pick(designs)};
  }
}

Json post(const fs::path& graph_folder, const fs::path& out) {
  Benchmark benchmark{read_graph(graph_folder)};
  const Graph& graph = benchmark.graph;
  Random random(0, "signs");
  for (const NodeId node : graph.node_ids()) {
    if (graph.name(node).starts_with("unpictured")) continue;
    for (ExitIndex exit = 0; exit < graph.exits(node).size(); ++exit) {
      const auto [category, design] = any_sign(benchmark.catalogue, random);
      Posting posting{category->name, design.id, node};
      if (category->closes_link) {
        posting.closes.set(exit);
      } else {
        posting.approach = graph.links_into(node).front();
      }
      stand_by_road(posting, graph, graph.exits(node)[exit].heading);
      benchmark.levels[1].push_back(posting);
    }
  }
  const Link& first = graph.link(LinkId(0));
  benchmark.episodes.push_back({.id = "0", .route = {first.from, first.to}});
  write_benchmark(benchmark, out);
  return {{"signs", benchmark.levels[1].size()}};
}

constexpr Names<4> kTreatments{"wrong sign", "smeared", "hidden", "good"};

std::size_t treatment_of(std::uint64_t seed) { return std::min<std::size_t>(seed % 9, 3); }

/// Another sign in the same light.
void draw_instead(const SignFace& other, cv::Rect box, const InpaintingRequest& job, Image& image) {
  cv::Mat1b grey;
  cv::cvtColor(job.composited, grey, cv::COLOR_BGR2GRAY);
  double darkest = 0;
  double brightest = 0;
  cv::minMaxLoc(grey, &darkest, &brightest, nullptr, nullptr, job.rule_mask);
  cv::Mat4b face;
  cv::resize(other.image, face, box.size(), 0, 0, cv::INTER_AREA);
  cv::GaussianBlur(face, face, {}, 0.5);
  for (int y = 0; y < box.height; ++y) {
    for (int x = 0; x < box.width; ++x) {
      const cv::Vec4d pixel = face(y, x);
      const cv::Vec3d lit =
          cv::Vec3d::all(darkest) + cv::Vec3d(pixel.val) * ((brightest - darkest) / 255);
      const cv::Point at = box.tl() + cv::Point(x, y);
      image(at) = lit * (pixel[3] / 255) + cv::Vec3d(job.scene(at)) * (1 - pixel[3] / 255);
    }
  }
}

Image spoiled(const InpaintingRequest& job, const Catalogue& catalogue, const Artwork& artwork) {
  Image image = job.composited.clone();
  cv::Rect box = cv::boundingRect(job.rule_mask);
  const std::string_view treatment = kTreatments[treatment_of(job.seed)];
  if (treatment == "wrong sign") {
    Random random(job.seed, "other");
    SignFace other;
    do {
      other = artwork.face(any_sign(catalogue, random).second.id);
    } while (Plate(other).fingerprint == Plate(job.reference).fingerprint);
    draw_instead(other, box, job, image);
  } else if (treatment == "smeared") {
    cv::GaussianBlur(image, image, {}, 0.12 * box.width);
  } else if (treatment == "hidden") {
    box.width = box.width * 2 / 3;
    job.scene(box).copyTo(image(box));
  }
  return image;
}

Json spoil(const fs::path& folder, const fs::path& panoramas) {
  Benchmark benchmark = read_benchmark(folder);
  const Artwork artwork(benchmark.catalogue);
  Worker worker;
  InjectOptions options{.source = {.panoramas = panoramas, .eye_height = 2.1}};
  options.specialists.judge = siglip_judge(pull_model("siglip", worker), worker);
  options.specialists.retoucher = {"spoiling a third", "spoil", [&](const InpaintingRequest& job) {
                                     return spoiled(job, benchmark.catalogue, artwork);
                                   }};
  const Placement cast = inject(benchmark, folder, options).cast;
  Json signs = Json::array();
  const auto treatment = [](const PlacementAttempt& take) {
    return kTreatments[treatment_of(hash_of(fs::path(take.patch).stem().string()))];
  };
  for (const PlacedSign& sign : cast.signs) {
    if (sign.takes.empty()) continue;
    const PlacementAttempt& first = sign.takes.front();
    signs.push_back(
        {{"treatment", treatment(first)},
         {"take", to_json(first)},
         {"design", sign.planned.design},
         {"by_mixture", cast.mixture && first.score && cast.mixture->rejects(*first.score)},
         {"by_likeness", first.likeness < kLeastLikeness},
         {"in_the_end",
          sign.fate == PlacementStatus::kStands ? treatment(sign.takes.back()) : "removed"}});
  }
  return signs;
}

Json speed(const fs::path& folder, const fs::path& photograph) {
  cv::setNumThreads(1);
  const Image panorama = decode_image(read_encoded_image(photograph));
  const Benchmark benchmark = read_benchmark(folder);
  const Graph& graph = benchmark.graph;
  const RenderResources resources(benchmark, {});
  const SignedPictures streets(resources.context(), benchmark.levels.rbegin()->second);
  Random random(0, "views");
  const auto photo_view = [&] {
    view_of(panorama, {}, {.heading = Heading(random.uniform(0, 360))});
    return 1;
  };
  const auto rendered_view = [&] {
    const Link& link = graph.link(LinkId(random.below(graph.link_count())));
    streets.view(link.from, {.heading = link.heading});
    return 1;
  };
  Json figures;
  for (const int threads : {0, 1}) {
    with_threads(threads, [&] {
      rendered_view();
      figures[threads == 0 ? "all cores" : "one core"] = {
          {"photograph", 1000 / per_second(photo_view)},
          {"rendered", 1000 / per_second(rendered_view)}};
    });
  }
  write_image(folder / "view.png", view_of(panorama, {}, {.heading = Heading(170)}));
  return figures;
}

/// For each picture, after a first round that loads the models.
Json milliseconds_by_cores(const auto& read_all) {
  read_all();
  Json figures;
  for (const int threads : {0, 1}) {
    with_threads(threads, [&] {
      figures[threads == 0 ? "all cores" : "one core"] = 1000 / per_second(read_all);
    });
  }
  return figures;
}

Json read(const fs::path& sight, const fs::path& photograph) {
  cv::setNumThreads(1);
  const Image panorama = decode_image(read_encoded_image(photograph));
  const Catalogue catalogue = Catalogue::built_in();
  const Perception perception(catalogue, Traveller::kCar,
                              {.kind = find_named<SightKind>(sight.string()).value(),
                               .preset = ModelPreset::kSmall,
                               .cache = false});
  std::vector<Image> views;
  for (const double heading : {0, 90, 180, 270})
    views.push_back(view_of(panorama, {}, {.heading = Heading(heading), .size = kSignCamera.size}));
  const auto read_all = [&] {
    parallel_for(views.size(), [&](std::size_t index) {
      SightTally tally;
      perception.pipeline().reader->read_street(views[index], kSignCamera.fov, tally);
    });
    return views.size();
  };
  return milliseconds_by_cores(read_all);
}

/// One frame after another, as from a camera.
Json frames(const fs::path& folder) {
  cv::setNumThreads(1);
  const Catalogue catalogue = Catalogue::built_in();
  const BuiltinReader reader(catalogue);
  std::vector<Image> pictures;
  for (const LabelledPhoto& photo : read_photo_set(folder, catalogue))
    pictures.push_back(decode_image(read_encoded_image(photo.file)));
  SightTally tally;
  const auto read_all = [&] {
    for (const Image& picture : pictures) reader.read(picture, tally);
    return pictures.size();
  };
  return milliseconds_by_cores(read_all);
}

Json road(const fs::path& model, const fs::path& picture) {
  Worker worker;
  const Mask mask = segformer_road_finder(pull_model(model, worker))
                        .work(decode_image(read_encoded_image(picture)));
  Json rows;
  for (int y = 0; y < mask.rows; ++y) rows.push_back(std::vector<int>(Mask(mask.row(y) / 255)));
  return rows;
}

Json mixture(const fs::path& file) {
  const std::vector<double> scores = Json::parse(read_text(file).text);
  const Mixture fitted = fit_mixture(scores).value_or(Mixture());
  Json result{{"two_modes", fitted.two_modes}};
  for (const Gaussian& each : {fitted.low, fitted.high}) {
    result["components"].push_back({each.weight, each.mean, each.deviation});
  }
  for (const double score : scores) result["rejected"].push_back(fitted.rejects(score));
  return result;
}

Json run(const std::vector<std::string>& words) {
  const std::string& task = words.at(0);
  if (task == "mixture") return mixture(words.at(1));
  if (task == "frames") return frames(words.at(1));
  const std::map<std::string, decltype(&post)> tasks{
      {"post", post}, {"spoil", spoil}, {"speed", speed}, {"read", read}, {"road", road}};
  return tasks.at(task)(words.at(1), words.at(2));
}

}  // namespace
}  // namespace rulenav

int main(int argc, char** argv) { return rulenav::print_trial(rulenav::run, argc, argv); }
