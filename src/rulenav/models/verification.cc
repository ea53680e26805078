#include "rulenav/models/verification.h"

#include <format>
#include <nlohmann/json.hpp>

namespace rulenav {

Verification verify_model(const StoredModel& model, const Image& picture, Worker& worker) {
  model.check_files();
  const Network network(model);
  const ScratchFolder scratch;
  Json arguments = model.original();
  arguments["image"] = scratch.path() / "picture.png";
  write_image(scratch.path() / "picture.png", picture);
  const std::vector<float> expected =
      worker.call("networks.reference_output", arguments,
                  "run the original of " + excerpt(model.title()), "Check that it is still there");
  const double agreement = cosine(network.run(picture).values, expected);
  if (!(agreement >= kLeastAgreement)) {
    throw Error(std::format("the export of {} differs from the original (cosine {:.5f})",
                            excerpt(model.title()), agreement),
                "Run `rulenav models pull` with its name and --again");
  }
  return {agreement, network.device()};
}

}  // namespace rulenav
