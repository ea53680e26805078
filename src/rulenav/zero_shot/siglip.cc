#include "rulenav/zero_shot/siglip.h"

#include "rulenav/core/hash.h"

namespace rulenav {

Siglip::Siglip(StoredModel model, Worker& worker)
    : model_(std::move(model)),
      worker_(&worker),
      network_(model_),
      texts_(model_.folder / "texts.journal") {
  model_.require_kind("siglip");
}

std::vector<float> Siglip::embed(const std::string& text) {
  return texts_.result(fingerprint_of({model_.revision, text}), [&] {
    Json arguments = model_.original();
    arguments["text"] = text;
    return worker_->call("networks.embed_text", arguments,
                         "embed a text with " + excerpt(model_.title()),
                         "Check that the original model and its tokenizer are still there");
  });
}

std::string words_for(const Category& category, const Design& design) {
  return "a photo of a traffic sign: " + (design.look.empty() ? category.name : design.look);
}

}  // namespace rulenav
