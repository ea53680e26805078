#include "rulenav/camera/quality.h"

#include <print>

#include "rulenav/app/picture_options.h"
#include "rulenav/app/progress_bar.h"
#include "rulenav/benchmark/benchmark_io.h"
#include "rulenav/core/version.h"
#include "rulenav/inject/fidelity.h"

namespace rulenav::app {
namespace {

struct QualityArguments {
  LevelArguments level;
  fs::path other;
  bool perceptual = false;
  bool json = false;
};

Fidelity of_two_files(const QualityArguments& arguments) {
  const Image before = decode_image(read_encoded_image(arguments.level.benchmark));
  const Image after = decode_image(read_encoded_image(arguments.other));
  if (before.size() != after.size() || std::min(before.cols, before.rows) < 7) {
    Source{arguments.other}.fail("the two pictures differ in size, or are too small",
                                 "Give two of one size, at least 7 pixels each way");
  }
  return measure_fidelity(
      1, [&](std::size_t) { return std::pair(before, after); }, arguments.perceptual);
}

Fidelity of_level(const QualityArguments& arguments) {
  const LevelArguments& level = arguments.level;
  if (level.level == 0) throw Error("neither a level nor a second picture is named", "Add --level");
  const Benchmark benchmark = read_benchmark(level.benchmark);
  PictureSource source = level.source;
  source.cache_bytes = 0;
  const LevelPictures pictures(benchmark, level.benchmark, level.level, source);
  const std::vector<Sign>& signs = benchmark.levels.at(level.level);
  if (signs.empty()) throw Error("this level has no signs", "Choose another");
  return measure_fidelity(
      signs.size(), [&](std::size_t i) { return crops_of(pictures, signs[i]); },
      arguments.perceptual, show_progress("crops"));
}

void print(const Fidelity& fidelity) {
  std::println("Pairs  {}", fidelity.pairs);
  if (fidelity.psnr) {
    std::println("PSNR   {:.2f} dB (lowest {:.2f})", fidelity.psnr->mean, fidelity.psnr->lowest);
  } else {
    std::println("PSNR   infinite: the pictures are equal");
  }
  std::println("SSIM   {:.4f} (lowest {:.4f})", fidelity.ssim.mean, fidelity.ssim.lowest);
  if (fidelity.lpips) std::println("LPIPS  {:.4f}", *fidelity.lpips);
  if (fidelity.fid) std::println("FID    {:.2f}", *fidelity.fid);
}

Json to_json(const Fidelity& fidelity) {
  const auto or_null = [](std::optional<double> value) { return value ? Json(*value) : Json(); };
  return {{"format", kFormatVersion},
          {"pairs", fidelity.pairs},
          {"psnr", fidelity.psnr ? Json(fidelity.psnr->mean) : Json()},
          {"lowest_psnr", fidelity.psnr ? Json(fidelity.psnr->lowest) : Json()},
          {"ssim", fidelity.ssim.mean},
          {"lowest_ssim", fidelity.ssim.lowest},
          {"lpips", or_null(fidelity.lpips)},
          {"fid", or_null(fidelity.fid)}};
}

}  // namespace

void add_quality(Command& command) {
  auto& arguments = command.arguments<QualityArguments>();
  Option& level = arguments.level.bind(command, 1);
  command.path("PICTURE", arguments.other, "A picture to compare with one named in place of BENCH")
      .excludes(level);
  command.flag("--perceptual", arguments.perceptual,
               "Add LPIPS and FID, whose weights are downloaded");
  command.flag("--json", arguments.json, "Print JSON");
  command.action = [&] {
    const Fidelity fidelity =
        arguments.other.empty() ? of_level(arguments) : of_two_files(arguments);
    if (arguments.json) {
      std::println("{}", json_text(to_json(fidelity), 2));
    } else {
      print(fidelity);
    }
  };
}

}  // namespace rulenav::app
