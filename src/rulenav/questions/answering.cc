#include "rulenav/questions/answering.h"

#include "rulenav/agents/llm_camera.h"
#include "rulenav/camera/jpeg.h"

namespace rulenav {

GivenAnswer answer_by_model(const ChatModel& model, const MoveQuestion& question,
                            const fs::path& folder) {
  ChatRequest request{.text = question.text};
  for (const std::string& image : question.images) {
    const EncodedImage file = read_encoded_image(folder / image);
    if (!is_jpeg(file)) Source{file.name}.fail("it is no JPEG", "Write the set again");
    request.images.push_back(jpeg_data_url(file.bytes));
  }
  const auto answer = model.ask(request);
  if (!answer) {
    throw Error("the language model did not answer: " + answer.error().cause,
                "See to its server, and run this again to resume");
  }
  if (!answer->whole && answer_in(answer->text).empty()) {
    throw Error("the language model's answers are cut off before they begin",
                "Raise --llm-max-tokens; a reasoning model needs thousands");
  }
  return {answer->text, answer->tokens};
}

GivenAnswer answer_by_shield(const SignPipeline& pipeline, const MoveQuestion& question,
                             const fs::path& folder) {
  SignWatch watch(pipeline);
  Sighting sighting;
  auto image = question.images.begin();
  for (const auto& [arrival, turns] : question.places) {
    std::vector<CameraFrame> frames;
    for (const double turn : turns) {
      const auto picture = [own = decode_image(read_encoded_image(folder / *image++))] {
        return own;
      };
      frames.push_back({picture, turn, llm_camera({}).fov, false});
    }
    sighting = watch.look(arrival, frames);
  }
  if (!sighting.failure.empty()) return {"No. The sight failed: " + sighting.failure};
  const ExitRisk& risk = sighting.risks.at(question.exit);
  return {formatted("{}. The chance that it is forbidden is {:.2f}",
                    risk.refused || risk.doubtful ? "No" : "Yes", risk.chance)};
}

}  // namespace rulenav
