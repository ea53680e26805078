#include "rulenav/app/inject.h"

#include <print>

#include "rulenav/app/progress_bar.h"
#include "rulenav/benchmark/benchmark_io.h"

namespace rulenav::app {
namespace {

struct InjectShareArguments : InjectArguments {
  std::optional<Shard> shard;
  InjectStage stage = InjectStage::kPanoramas;
};

constexpr const char* kDefaultRoadModel = "dinov2";
constexpr std::string_view kNoRoadModel = "none";

StoredModel pulled(const std::string& name, Worker& worker) {
  if (!find_model(name)) std::println(stderr, "Pulling {}; this takes minutes", excerpt(name));
  return pull_model(name, worker);
}

std::optional<StoredModel> road_model_for(const InjectArguments& arguments, Worker& worker) {
  if (arguments.road_model == kNoRoadModel) return std::nullopt;
  if (!arguments.road_model.empty()) return pulled(arguments.road_model, worker);
  const fs::path& photographs = arguments.level.source.panoramas;
  // A rendered road lies where the graph says. A wrong path is not worth a download.
  if (photographs.empty() || !fs::exists(photographs)) return std::nullopt;
  try {
    return pulled(kDefaultRoadModel, worker);
  } catch (const Error& error) {
    throw Error(formatted("{} Without {}, the road cannot be found in the photographs",
                          error.what(), kDefaultRoadModel),
                "To go without, give --road-model none; poles may then stand in the road");
  }
}

InjectionModels models_for(const InjectArguments& arguments, Worker& worker) {
  InjectionModels models;
  if (arguments.synthesis == Synthesis::kDiffusion)
    models.retoucher = diffusion_retoucher(arguments.diffusion, worker);
  if (const auto model = road_model_for(arguments, worker))
    models.road_finder = road_finder_of(*model, arguments.level.source.eye_height);
  if (!arguments.score_model.empty())
    models.judge = siglip_judge(pulled(arguments.score_model, worker), worker);
  return models;
}

void run(const InjectShareArguments& arguments) {
  const fs::path& folder = arguments.level.benchmark;
  Benchmark benchmark = read_benchmark(folder);
  Worker worker;
  const InjectOptions options = arguments.options(worker);
  if (arguments.shard) {
    inject_share(benchmark, folder, options, arguments.stage, *arguments.shard);
    std::println("Shard {} is done. When all are, run this once without --shard.",
                 arguments.shard->text());
    return;
  }
  const Injection injection = inject(benchmark, folder, options);
  print_injection(injection, options);
  if (options.store_panoramas) {
    std::println("Wrote {} panoramas to {}", injection.panoramas,
                 (level_folder(folder, options.level) / kPanoramasFolder).string());
  }
  fail_on_bad_panoramas(injection.problems,
                        "they show no signs, and their own are out of the rules");
}

}  // namespace

void print_injection(const Injection& injection, const InjectOptions& options) {
  const auto count = [&](auto test) { return std::ranges::count_if(injection.cast.signs, test); };
  const auto with_status = [&](PlacementStatus fate) {
    return count([&](const PlacedSign& sign) { return sign.fate == fate; });
  };
  std::println("Level {} ({}): {} of {} signs stand; {} were moved, and {} are in the road",
               options.level, options.source.kind(), with_status(PlacementStatus::kStands),
               injection.cast.signs.size(), count(&PlacedSign::moved),
               count([](const PlacedSign& sign) {
                 return sign.fate == PlacementStatus::kStands && !sign.takes.back().by_road;
               }));
  if (options.specialists.road_finder) {
    std::println("The road is as {} finds it in each picture.",
                 options.specialists.road_finder.name);
  } else {
    std::println("The road is taken to be as wide as the benchmark's streets{}.",
                 options.source.panoramas.empty() ? ", as it is rendered"
                                                  : ", whatever the photographs show");
  }
  const auto obscured = count([](const PlacedSign& sign) {
    return sign.fate == PlacementStatus::kStands && sign.takes.back().likeness < kLeastLikeness;
  });
  if (obscured > 0)
    std::println("{} keep their place, though they are hard to read from their nearest node.",
                 obscured);
  if (const auto& mixture = injection.cast.mixture) {
    std::println("Alignment by {}: {}", options.specialists.judge.name,
                 mixture->two_modes
                     ? formatted("modes at {:.3f} and {:.3f}; the low one is rejected",
                                 mixture->low.mean, mixture->high.mean)
                     : "one mode, so it rejects nothing");
  }
  if (std::cmp_less(with_status(PlacementStatus::kStands), injection.cast.signs.size())) {
    std::println(
        "Taken out of the rules: {} rejected, {} with no legible place, {} with no panorama",
        with_status(PlacementStatus::kRejected), with_status(PlacementStatus::kNoPlace),
        with_status(PlacementStatus::kNoPanorama));
  }
}

void InjectArguments::bind(Command& command) {
  level.bind(command, 1).required();
  PictureSource& source = level.source;
  command.number("--eye-height", source.eye_height, 0.3, 10, "Of the camera, in metres");
  command.number("--range", source.range, 15, kMaxSignRange, "Metres from which a sign is drawn")
      .rare();
  command.flag("--signs-only", signs_only,
               "Place and check the signs, but store no panoramas: they are drawn when needed");
  command.flag("--overwrite", overwrite,
               "Let stored panoramas go that were made of other signs, pictures or options");
  command.text("--road-model", road_model,
               "What finds the road: dinov2 (default with --panoramas), segformer, or none for the "
               "graph's links");
  command
      .text("--score-model", score_model,
            "Score each sign with this model, such as siglip, and reject the low mode")
      .rare();
  command.choice("--synthesis", synthesis, "What paints a sign at its own node").rare();
  command.group("DIFFUSION", [&] {
    command.text("--fill-model", diffusion.fill, "FLUX.1-Fill: an id on the hub, or a folder");
    command.text("--redux-model", diffusion.redux, "FLUX.1-Redux");
    command.text("--lora", diffusion.lora, "The Insert Anything LoRA");
    command.number("--paint-size", diffusion.size, 16, 2048, "Side of the square that is painted");
    command.number("--paint-steps", diffusion.steps, 1, 1000, "Denoising steps");
  });
}

InjectOptions InjectArguments::options(Worker& worker) const {
  InjectOptions chosen{.level = level.level,
                       .source = level.source,
                       .specialists = models_for(*this, worker),
                       .store_panoramas = !signs_only,
                       .progress = show_progress,
                       .overwrite = overwrite};
  // Each panorama is wanted once for its signs and once for itself, far apart.
  chosen.source.cache_bytes = 0;
  return chosen;
}

void add_inject(Command& command) {
  auto& arguments = command.calls<InjectShareArguments>(run);
  arguments.bind(command);
  Option& shard =
      command.shard(arguments.shard, "Do only this machine's share, counting from 0").rare();
  command.choice("--stage", arguments.stage, "What the shards share out").rare().needs(shard);
}

}  // namespace rulenav::app
