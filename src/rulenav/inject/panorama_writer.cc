#include "rulenav/inject/panorama_writer.h"

#include "rulenav/camera/marked_image.h"
#include "rulenav/core/hash.h"
#include "rulenav/core/ownership.h"
#include "rulenav/core/version.h"
#include "rulenav/inject/detail/stored_panoramas.h"

namespace rulenav {
namespace {

Json to_json(cv::Rect box) {
  return box.empty() ? Json() : Json{box.x, box.y, box.width, box.height};
}

void remove_if_empty(const fs::path& folder) {
  if (fs::is_directory(folder) && fs::is_empty(folder) && !fs::is_symlink(folder))
    fs::remove(folder);
}

class Writer {
 public:
  Writer(const RenderContext& context, std::span<const PlacedSign> signs,
         const PlacementSearch& search, Journal& journal, const fs::path& folder)
      : context_(context),
        signs_(signs),
        search_(&search),
        folder_(folder),
        scene_(context, standing(signs)),
        stored_(stored_panoramas(context.graph, folder, journal)) {}

  const std::map<NodeId, std::string>& stored_before() const { return stored_; }

  bool may_show_a_sign(NodeId node) const {
    return std::ranges::any_of(scene_.near(node), [&](std::size_t i) {
      return context_.backdrop.can_see(
          node, context_.graph.position(node),
          context_.graph.plane().project(signs_[i].takes.back().position));
    });
  }

  /// The line of labels.jsonl; empty if no sign shows.
  Json write_once(NodeId node, Journal& journal) const {
    const PanoramaFiles outputs(folder_, context_.graph.name(node));
    const Json done = journal.result(
        key_of(node),
        [&] {
          Json line = write(node, outputs);
          return Json{{"files", line.empty() ? "" : outputs.fingerprint()},
                      {"original", original_of(node)},
                      {"line", std::move(line)}};
        },
        [&](const Json& stored) {
          // A job with other options may have written the same names since.
          return stored.at("line").empty() || stored.at("files") == outputs.fingerprint();
        });
    return done.at("line");
  }

 private:
  static std::vector<Sign> standing(std::span<const PlacedSign> signs) {
    std::vector<Sign> postings;
    for (const PlacedSign& sign : signs) postings.push_back(sign.standing());
    return postings;
  }

  std::string key_of(NodeId node) const {
    std::string scene = scene_.fingerprint_of_signs(node);
    for (const std::size_t i : scene_.near(node)) scene += signs_[i].takes.back().patch;
    return fingerprint_of({program_version(), scene, original_of(node)});
  }

  std::string original_of(NodeId node) const {
    return or_bad_panorama([&] { return context_.backdrop.fingerprint(node); });
  }

  Json write(NodeId node, const PanoramaFiles& outputs) const {
    const Picture backdrop = or_bad_panorama([&] { return context_.backdrop.panorama(node); });
    const Composition composed = scene_.compose(node, backdrop, [&](std::size_t i, LitSign& sign) {
      if (signs_[i].planned.reader() == node) search_->apply_patch(signs_[i].takes.back(), sign);
    });
    if (composed.labels.empty()) return Json::object();
    for (const fs::path& file : {outputs.panorama, outputs.shape_mask, outputs.rule_mask}) {
      if (!stored_.contains(node) && fs::exists(file) && !is_marked(file)) fail_on_stranger(file);
    }
    write_atomically(outputs.panorama, marked(or_bad_panorama([&] {
                       return context_.backdrop.encode(node, composed.pixels,
                                                       composed.shape_mask > 0);
                     })));
    write_atomically(outputs.shape_mask, marked(encode_png(composed.shape_mask)));
    write_atomically(outputs.rule_mask, marked(encode_png(composed.rule_mask)));

    Json signs = Json::array();
    for (const SignLabel& label : composed.labels) {
      const Sign& posting = signs_[label.posting].planned;
      signs.push_back({{"mask_value", signs.size() + 1},
                       {"posting", label.posting},
                       {"node", context_.graph.name(posting.node)},
                       {"category", posting.category},
                       {"design", posting.design},
                       {"side", label.shows_front ? "front" : "back"},
                       {"distance", rounded(label.distance, 2)},
                       {"visible", rounded(label.visible, 2)},
                       {"box", to_json(label.plate_box)},
                       {"shape_box", to_json(label.shape_box)}});
    }
    return {{"format", kFormatVersion},
            {"node", context_.graph.name(node)},
            {"file", outputs.panorama.filename()},
            {"width", composed.pixels.cols},
            {"height", composed.pixels.rows},
            {"signs", signs}};
  }

  RenderContext context_;
  std::span<const PlacedSign> signs_;
  const PlacementSearch* search_;
  fs::path folder_;
  SignedPictures scene_;
  std::map<NodeId, std::string> stored_;
};

}  // namespace

void write_some_panoramas(const RenderContext& context, std::span<const PlacedSign> signs,
                          const PlacementSearch& search, Journal& journal, const fs::path& folder,
                          Shard shard, const Progress& progress) {
  const Writer writer(context, signs, search, journal, folder);
  const auto write = [&](std::size_t i) {
    try {
      if (shard.holds(i) && writer.may_show_a_sign(NodeId(i)))
        writer.write_once(NodeId(i), journal);
    } catch (const BadPanorama& error) {
      warn(error.what());
    }
  };
  parallel_for(context.graph.node_count(), write, progress);
}

WrittenPanoramas write_panoramas(const RenderContext& context, std::span<const PlacedSign> signs,
                                 const PlacementSearch& search, Journal& journal,
                                 const fs::path& folder, const Progress& progress) {
  const Writer writer(context, signs, search, journal, folder);
  std::vector<NodeId> nodes;
  std::ranges::copy_if(context.graph.node_ids(), std::back_inserter(nodes),
                       [&](NodeId node) { return writer.may_show_a_sign(node); });
  std::vector<std::string> lines(nodes.size());
  std::vector<std::string> problems(nodes.size());
  const auto write = [&](std::size_t i) {
    try {
      if (const Json line = writer.write_once(nodes[i], journal); !line.empty())
        lines[i] = json_text(line) + '\n';
    } catch (const BadPanorama& error) {
      problems[i] = error.what();
    }
  };
  parallel_for(nodes.size(), write, progress);

  std::set<NodeId> written;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    if (!lines[i].empty()) written.insert(nodes[i]);
  }
  for (const NodeId node : std::views::keys(writer.stored_before())) {
    if (written.contains(node)) continue;
    // The panorama goes last, as it is what shows the masks to be ours.
    const PanoramaFiles stale(folder, context.graph.name(node));
    for (const fs::path& file : {stale.rule_mask, stale.shape_mask, stale.panorama})
      fs::remove(file);
  }
  remove_if_empty(folder / kPanoramasFolder);
  remove_if_empty(folder / kMasksFolder);
  write_output(folder / kLabelsFile, joined(lines, ""), json_with({"signs"}));
  std::erase(problems, "");
  return {written.size(), problems};
}

void keep_only(const fs::path& folder, const std::set<std::string>& names) {
  if (!fs::is_directory(folder)) return;
  for (const fs::path& file : std::vector<fs::path>(fs::directory_iterator(folder), {})) {
    if (!names.contains(file.filename()) && !fs::is_directory(file)) fs::remove(file);
  }
  remove_if_empty(folder);
}

}  // namespace rulenav
