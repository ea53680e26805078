#include "rulenav/inject/mpsi_models.h"

#include <opencv2/imgproc.hpp>

#include "rulenav/core/hash.h"
#include "rulenav/zero_shot/siglip.h"

namespace rulenav {
namespace {

/// The logits are by class, row and column.
Mask where_likeliest(const Tensor& logits, std::int64_t wanted) {
  const auto classes = static_cast<int>(logits.shape[1]);
  const cv::Mat1f by_class = cv::Mat1f(logits.values).reshape(1, classes);
  cv::Mat likeliest;
  cv::reduceArgMax(by_class, likeliest, 0);
  return Mask(likeliest == static_cast<double>(wanted))
      .reshape(1, static_cast<int>(logits.shape[2]));
}

}  // namespace

decltype(InjectionModels::road_finder) segformer_road_finder(const StoredModel& model) {
  model.require_kind("segformer");
  const auto road = std::ranges::find(model.classes, "road",
                                      [](const std::string& name) { return folded(name); });
  if (road == model.classes.end()) {
    throw Error(excerpt(model.title()) + " has no class \"road\"",
                "Name one that was trained on streets");
  }
  return {model.title(), model.fingerprint(),
          [network = std::make_shared<Network>(model), index = road - model.classes.begin()](
              const Image& crop) { return where_likeliest(network->run(crop), index); }};
}

decltype(InjectionModels::judge) siglip_judge(const StoredModel& model, Worker& worker) {
  return {
      model.title(), model.fingerprint(),
      [siglip = std::make_shared<Siglip>(model, worker)](
          const Image& shown, const Image& meant, const Category& category, const Design& design) {
        const std::vector<float> words = siglip->embed(words_for(category, design));
        return cosine(siglip->embed(shown), words) - cosine(siglip->embed(meant), words);
      }};
}

decltype(InjectionModels::retoucher) diffusion_retoucher(const DiffusionOptions& options,
                                                         Worker& worker) {
  if (options.size % 16 != 0) {
    throw Error(formatted("FLUX cannot paint {} pixels", options.size), "Give a multiple of 16");
  }
  const Json settings{{"fill", folder_or_hub_id(options.fill)},
                      {"redux", folder_or_hub_id(options.redux)},
                      {"lora", folder_or_hub_id(options.lora)},
                      {"size", options.size},
                      {"steps", options.steps}};
  const auto title = [&](const char* key) {
    return fs::path(settings[key].get<std::string>()).filename().string();
  };
  return {formatted("diffusion ({}, {}, {})", title("fill"), title("redux"), title("lora")),
          fingerprint_of({json_text(settings)}), [settings, &worker](const InpaintingRequest& job) {
            const ScratchFolder scratch;
            write_image(scratch.path() / "scene.png", job.scene);
            write_image(scratch.path() / "shape.png", job.shape_mask);
            write_image(scratch.path() / "rule.png", job.rule_mask);
            write_image(scratch.path() / "reference.png", job.reference.image);
            Json arguments = settings;
            arguments.update({{"folder", scratch.path()}, {"seed", job.seed}});
            worker.call("diffusion.paint", arguments, "paint with the diffusion models",
                        "FLUX.1 is gated: accept its licence on huggingface.co and set HF_TOKEN, "
                        "or name folders");
            return decode_image(read_encoded_image(scratch.path() / "painted.png"));
          }};
}

}  // namespace rulenav
