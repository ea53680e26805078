#pragma once

#include <array>
#include <map>
#include <optional>
#include <vector>

#include "rulenav/inference/network.h"
#include "rulenav/inference/worker.h"

namespace rulenav {

struct KnownModel {
  std::string_view name;
  std::string_view source;
  std::string_view purpose;
};

inline constexpr std::array kKnownModels{
    KnownModel{"siglip", "google/siglip-base-patch16-224", "alignment score; grounder of `small`"},
    KnownModel{"detr", "facebook/detr-resnet-50", "detector of `small`"},
    KnownModel{"siglip2", "google/siglip2-so400m-patch14-384", "grounder of `paper`"},
    KnownModel{"grounding-dino", "IDEA-Research/grounding-dino-base", "detector of `paper`"},
    KnownModel{"dinov2", "facebook/dinov2-small", "road mask"},
    KnownModel{"segformer", "nvidia/segformer-b0-finetuned-cityscapes-1024-1024",
               "road mask; non-commercial licence"}};

/// These run in a server, and are not exported.
inline constexpr std::array kServedModels{
    KnownModel{"smolvlm", "HuggingFaceTB/SmolVLM-256M-Instruct", "VLM of `small`"},
    KnownModel{"qwen3-vl", "Qwen/Qwen3-VL-4B-Instruct", "VLM of `paper`"}};

const KnownModel* find_served_model(std::string_view name);

/// A model that has been exported to ONNX, in the folder `models` of rulenav's cache.
struct StoredModel {
  fs::path folder;
  std::string source;    ///< Its id on the hub, or the absolute path of its folder.
  std::string revision;  ///< The hub's commit, or a stamp of the folder's files.
  std::string kind;      ///< "siglip", "segformer", "dinov2", "detr" or "grounding-dino".
  std::vector<std::string> classes;
  std::map<std::string, std::string> files;  ///< The fingerprint of each, by name.
  std::optional<std::pair<int, int>> sides;  ///< As in NetworkFile.
  std::optional<std::pair<int, int>> canvas;

  operator NetworkFile() const { return {onnx(), sides, canvas}; }
  fs::path onnx() const { return folder / "model.onnx"; }
  /// Its id on the hub, or the name of its folder.
  std::string title() const;
  std::string fingerprint() const;
  /// The arguments by which the worker loads the original.
  Json original() const;
  void require_kind(std::string_view wanted) const;
  /// Refuses files that have changed since the export.
  void check_files() const;
};

/// A name is that of a known model, or else a folder, or else an id on the Hugging Face hub.
std::optional<StoredModel> find_model(const std::string& name);

/// Downloads and exports the model, unless that has been done and `again` is false.
StoredModel pull_model(const std::string& name, Worker& worker, bool again = false);

std::vector<StoredModel> stored_models();

/// A folder as an absolute path, for the worker; any other name as it is.
std::string folder_or_hub_id(const std::string& name);

}  // namespace rulenav
