#include "rulenav/inject/panorama_writer.h"

#include <format>
#include <nlohmann/json.hpp>

#include "rulenav/core/hash.h"
#include "rulenav/core/version.h"

namespace rulenav {
namespace {

Json to_json(cv::Rect box) {
  return box.empty() ? Json() : Json{box.x, box.y, box.width, box.height};
}

struct Outputs {
  explicit Outputs(std::string_view id)
      : panorama(file_name_of(id) + ".jpg"),
        shape(file_name_of(id) + ".shape.png"),
        rule(file_name_of(id) + ".rule.png") {}

  std::string panorama;
  std::string shape;
  std::string rule;
};

class Writer {
 public:
  Writer(const Stage& stage, std::span<const Casting> signs, const Auditions& auditions,
         const fs::path& folder)
      : stage_(stage),
        signs_(signs),
        auditions_(&auditions),
        folder_(folder),
        scene_(stage, standing(signs)) {}

  bool may_show_a_sign(NodeId node) const {
    return std::ranges::any_of(scene_.near(node), [&](std::size_t i) {
      return stage_.backdrop.can_see(stage_.graph.position(node),
                                     stage_.graph.plane().project(signs_[i].takes.back().position));
    });
  }

  /// The line of labels.jsonl; empty if no sign shows.
  Json write_once(NodeId node, Journal& journal) const {
    const Outputs outputs(stage_.graph.name(node));
    const Json done = journal.result(
        key_of(node),
        [&] {
          Json line = write(node, outputs);
          return Json{{"files", line.empty() ? "" : files_now(outputs)}, {"line", std::move(line)}};
        },
        [&](const Json& stored) {
          return stored.at("line").empty() || stored.at("files") == files_now(outputs);
        });
    return done.at("line");
  }

 private:
  static std::vector<Posting> standing(std::span<const Casting> signs) {
    std::vector<Posting> postings;
    for (const Casting& sign : signs) postings.push_back(sign.standing());
    return postings;
  }

  std::string key_of(NodeId node) const {
    std::string scene = scene_.fingerprint_of_signs(node);
    for (const std::size_t i : scene_.near(node)) scene += signs_[i].takes.back().patch;
    return fingerprint_of({program_version(), scene,
                           or_bad_panorama([&] { return stage_.backdrop.fingerprint(node); })});
  }

  /// A job with other options may have written the same names since.
  std::string files_now(const Outputs& outputs) const {
    std::string hashes;
    for (const fs::path& file :
         {folder_ / kPanoramasFolder / outputs.panorama, folder_ / kMasksFolder / outputs.shape,
          folder_ / kMasksFolder / outputs.rule}) {
      hashes += fs::exists(file) ? fingerprint_of({read_bytes(file, kMaxImageBytes)}) : "missing";
    }
    return fingerprint_of({hashes});
  }

  Json write(NodeId node, const Outputs& outputs) const {
    const Picture backdrop = or_bad_panorama([&] { return stage_.backdrop.panorama(node); });
    const Composition composed = scene_.compose(node, backdrop, [&](std::size_t i, LitSign& sign) {
      if (signs_[i].planned.node == node) auditions_->apply_patch(signs_[i].takes.back(), sign);
    });
    if (composed.labels.empty()) return Json::object();
    write_atomically(folder_ / kPanoramasFolder / outputs.panorama, or_bad_panorama([&] {
                       return stage_.backdrop.encode(node, composed.pixels,
                                                     composed.shape_mask > 0);
                     }));
    write_image(folder_ / kMasksFolder / outputs.shape, composed.shape_mask);
    write_image(folder_ / kMasksFolder / outputs.rule, composed.rule_mask);

    Json signs = Json::array();
    for (const SignLabel& label : composed.labels) {
      const Posting& posting = signs_[label.posting].planned;
      signs.push_back({{"mask_value", signs.size() + 1},
                       {"posting", label.posting},
                       {"node", stage_.graph.name(posting.node)},
                       {"category", posting.category},
                       {"design", posting.design},
                       {"side", label.shows_front ? "front" : "back"},
                       {"distance", rounded(label.distance, 2)},
                       {"visible", rounded(label.visible, 2)},
                       {"box", to_json(label.plate_box)},
                       {"shape_box", to_json(label.shape_box)}});
    }
    return {{"format", kFormatVersion},       {"node", stage_.graph.name(node)},
            {"file", outputs.panorama},       {"width", composed.pixels.cols},
            {"height", composed.pixels.rows}, {"signs", signs}};
  }

  Stage stage_;
  std::span<const Casting> signs_;
  const Auditions* auditions_;
  fs::path folder_;
  SignedPictures scene_;
};

}  // namespace

void write_some_panoramas(const Stage& stage, std::span<const Casting> signs,
                          const Auditions& auditions, Journal& journal, const fs::path& folder,
                          Shard shard, const Progress& progress) {
  const Writer writer(stage, signs, auditions, folder);
  const auto write = [&](std::size_t i) {
    try {
      if (shard.holds(i) && writer.may_show_a_sign(NodeId(i)))
        writer.write_once(NodeId(i), journal);
    } catch (const BadPanorama& error) {
      warn(error.what());
    }
  };
  parallel_for(stage.graph.node_count(), write, progress);
}

WrittenPanoramas write_panoramas(const Stage& stage, std::span<const Casting> signs,
                                 const Auditions& auditions, Journal& journal,
                                 const fs::path& folder, const Progress& progress) {
  const Writer writer(stage, signs, auditions, folder);
  std::vector<NodeId> nodes;
  std::ranges::copy_if(stage.graph.node_ids(), std::back_inserter(nodes),
                       [&](NodeId node) { return writer.may_show_a_sign(node); });
  std::vector<std::string> lines(nodes.size());
  std::vector<std::string> problems(nodes.size());
  const auto write = [&](std::size_t i) {
    try {
      if (const Json line = writer.write_once(nodes[i], journal); !line.empty())
        lines[i] = line.dump() + '\n';
    } catch (const BadPanorama& error) {
      problems[i] = error.what();
    }
  };
  parallel_for(nodes.size(), write, progress);

  std::set<std::string> panoramas;
  std::set<std::string> masks;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    if (lines[i].empty()) continue;
    const Outputs outputs(stage.graph.name(nodes[i]));
    panoramas.insert(outputs.panorama);
    masks.insert({outputs.shape, outputs.rule});
  }
  keep_only(folder / kPanoramasFolder, panoramas);
  keep_only(folder / kMasksFolder, masks);
  write_atomically(folder / kLabelsFile, joined(lines, ""));
  std::erase(problems, "");
  return {panoramas.size(), problems};
}

void keep_only(const fs::path& folder, const std::set<std::string>& names) {
  if (!fs::is_directory(folder)) return;
  for (const fs::path& file : std::vector<fs::path>(fs::directory_iterator(folder), {})) {
    if (!names.contains(file.filename()) && !fs::is_directory(file)) fs::remove(file);
  }
  if (fs::is_empty(folder) && !fs::is_symlink(folder)) fs::remove(folder);
}

}  // namespace rulenav
