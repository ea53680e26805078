#include "rulenav/report/report.h"

#include <utility>

#include <embedded.h>
#include "rulenav/core/version.h"
#include "rulenav/eval/run_folder.h"
#include "rulenav/eval/snapshots.h"
#include "rulenav/report/detail/page_statistics.h"
#include "rulenav/report/page.h"
#include "rulenav/report/picture_data.h"

namespace rulenav {
namespace {

using Data = nlohmann::json;

std::vector<fs::path> find_runs(std::span<const fs::path> folders) {
  std::vector<fs::path> runs;
  for (const fs::path& folder : folders) {
    const std::vector<fs::path> found = runs_in(folder);
    if (found.empty() && picture_data(folder).empty()) {
      Source{folder}.fail("there is no finished run here",
                          "Name the --out of `rulenav run`, or an injected benchmark; if it was "
                          "cut off, run it again first");
    }
    for (const fs::path& run : found) {
      if (const fs::path path = fs::canonical(run); !std::ranges::contains(runs, path))
        runs.push_back(path);
    }
  }
  return runs;
}

/// The streets of one graph, joined from the parts that its runs carry.
class Streets {
 public:
  /// Returns the page's index for each node of the scene.
  std::vector<std::size_t> add(const JsonValue& scene) {
    std::vector<std::size_t> indices;
    for (const JsonValue& node : scene.at("nodes").items()) {
      const std::vector<JsonValue> fields = node.items();
      if (fields.size() != 3) node.source().fail("a node is malformed", kRemedy);
      const auto [entry, fresh] = index_by_name_.emplace(fields[0].text(), points_.size());
      if (fresh) {
        names_.push_back(entry->first);
        points_.push_back({fields[1].number(), fields[2].number()});
      }
      indices.push_back(entry->second);
    }
    for (const JsonValue& link : scene.at("links").items()) links_.insert(renumber(link, indices));
    if (const auto origin = scene.find("origin")) origin_ = origin->raw();
    return indices;
  }

  static std::vector<std::size_t> renumber(const JsonValue& list,
                                           std::span<const std::size_t> indices) {
    std::vector<std::size_t> nodes;
    for (const JsonValue& item : list.items()) nodes.push_back(renumber_one(item, indices));
    return nodes;
  }

  static std::size_t renumber_one(const JsonValue& item, std::span<const std::size_t> indices) {
    if (item.integer() < 0 || item.integer() >= std::ssize(indices))
      item.source().fail("a node's index is out of range", kRemedy);
    return indices[item.integer()];
  }

  std::size_t index_of(const JsonValue& name) const {
    const auto entry = index_by_name_.find(name.id());
    if (entry == index_by_name_.end())
      name.source().fail("the run's map.json lacks the node " + excerpt(name.id()), kRemedy);
    return entry->second;
  }

  Data to_data() const {
    return {{"points", points_}, {"names", names_}, {"links", links_}, {"origin", origin_}};
  }

  static constexpr std::string_view kRemedy = "Make the run again, with --overwrite";

 private:
  std::unordered_map<std::string, std::size_t> index_by_name_;
  Data origin_;
  std::vector<std::string> names_;
  std::vector<std::array<double, 2>> points_;
  std::set<std::vector<std::size_t>> links_;
};

/// Gathers runs into the page's data. What several runs share is stored once, by its fingerprint.
class PageData {
 public:
  explicit PageData(FrameSelector& selector) : film_(&selector) {}

  void add_run(const fs::path& folder) {
    Data run;
    with_json(read_text(folder / kRunSummaryFile), [&](const JsonValue& summary) {
      summary.check_format();
      run["options"] = summary.at("options").raw();
      const auto input = [&](std::string_view key) { return summary.at("inputs").at(key).text(); };
      run["routes"] = input("graph") + input("episodes");
      run["signs"] = input("graph") + input("rules") + input("catalogue");
      run["streets"] = input("graph");
    });
    run["name"] = folder.filename().string();
    with_json(read_text(folder / kRunSceneFile),
              [&](const JsonValue& scene) { add_scene(scene, run); });

    const Data& routes = routes_[run["routes"]];
    const Streets& streets = streets_[run["streets"]];
    const bool filmed = film_->covers(folder, run);
    for_each_record(read_text(folder / kRunEpisodesFile), [&](const JsonValue& line) {
      const std::size_t index = run["episodes"].size();
      if (index >= routes.size() || routes[index]["id"] != line.at("id").id())
        line.source().fail("this episode does not match the run's map.json", Streets::kRemedy);
      run["episodes"].push_back(episode_data(line, streets, routes[index]["route"]));
      if (filmed) film_->offer(run, line);
      for (const JsonValue& intervention : line.at("interventions").items()) {
        if (const auto saw = intervention.find("saw")) add_view(folder, saw->at("view"));
      }
    });
    if (run["episodes"].size() < routes.size()) {
      Source{folder / kRunEpisodesFile}.fail("the file was cut short", Streets::kRemedy);
    }
    runs_.push_back(std::move(run));
  }

  Data to_data() const {
    Data data{{"version", program_version()},
              {"metrics", names_of(Metric{})},
              {"runs", runs_},
              {"routes", routes_},
              {"signs", signs_},
              {"views", views_}};
    for (const auto& [key, streets] : streets_) data["streets"][key] = streets.to_data();
    return data;
  }

 private:
  void add_view(const fs::path& run, const JsonValue& name) {
    // Each takes some 40 kB of the page.
    constexpr std::size_t kMostViews = 300;
    const fs::path file = snapshot_file(run, name);
    if (views_.size() >= kMostViews || views_.contains(name.text()) || !fs::exists(file)) return;
    with_json(read_text(file), [&](const JsonValue& view) {
      view.check_format();
      if (!view.at("picture").text().starts_with("data:image/jpeg;base64,"))
        view.source().fail("it holds no picture", Streets::kRemedy);
      for (const std::string key : {"size", "signs", "picture"})
        views_[name.text()][key] = view.at(key).raw();
    });
  }

  void add_scene(const JsonValue& scene, const Data& run) {
    scene.check_format();
    const std::vector<std::size_t> indices = streets_[run["streets"]].add(scene);
    Data& routes = routes_[run["routes"]] = Data::array();
    for (const JsonValue& episode : scene.at("episodes").items()) {
      routes.push_back({{"id", episode.at("id").id()},
                        {"instruction", episode.at("instruction").text()},
                        {"route", Streets::renumber(episode.at("route"), indices)}});
    }
    std::set<Data>& signs = signs_[run["signs"]];
    for (const JsonValue& sign : scene.at("signs").items()) {
      Data entry = sign.raw();
      entry["node"] = Streets::renumber_one(sign.at("node"), indices);
      signs.insert(std::move(entry));
    }
  }

  /// As arrays, which keep a page small. beliefs.js names their fields.
  static void add_beliefs(const JsonValue& line, const Streets& streets, Data& episode) {
    const auto items_of = [&](std::string_view key) {
      const auto list = line.find(key);
      return list ? list->items() : std::vector<JsonValue>();
    };
    const auto fields_of = [](const JsonValue& belief, std::size_t count) {
      std::vector<JsonValue> fields = belief.items();
      if (fields.size() != count) belief.source().fail("a belief is malformed", Streets::kRemedy);
      return fields;
    };
    const auto place_of = [places = std::ssize(line.at("path").raw())](const JsonValue& at) {
      if (at.integer() < 0 || at.integer() >= places)
        at.source().fail("a belief is out of place", Streets::kRemedy);
      return at.integer();
    };
    for (const JsonValue& belief : items_of("believed_forbidden")) {
      const auto fields = fields_of(belief, 2);
      episode["believed"].push_back({place_of(fields[0]), streets.index_of(fields[1])});
    }
    for (const JsonValue& risk : items_of("risks")) {
      const auto fields = fields_of(risk, 4);
      episode["risks"].push_back(
          {place_of(fields[0]), streets.index_of(fields[1]), fields[2].number()});
    }
    for (const JsonValue& sign : items_of("believed_signs")) {
      Data packed{place_of(sign.at("at")), sign.at("id").integer(), sign.at("chance").number()};
      if (const auto category = sign.find("category")) {
        packed.push_back(category->text());
        for (const JsonValue& each : fields_of(sign.at("offset"), 2))
          packed.push_back(each.number());
        for (const JsonValue& each : fields_of(sign.at("spread"), 3))
          packed.push_back(each.number());
        packed.push_back(sign.at("facing").number());
      }
      episode["signs"].push_back(std::move(packed));
    }
    if (const auto cause = line.find("cause")) episode["cause"] = cause->text();
  }

  static Data episode_data(const JsonValue& line, const Streets& streets, const Data& route) {
    Data episode;
    for (const std::string key : {"exposures", "violated_at", "ended"})
      episode[key] = line.at(key).raw();
    for (const Metric metric : kMetrics) {
      const auto score = line.find(name_of(metric));
      episode["scores"].push_back(score ? Data(plain_number(rounded(score->number(), 6))) : Data());
    }
    // One number an action keeps a sweep's page small. replay.js unpacks it.
    std::size_t at = 0;
    for (const Proposal& each : proposals_of(line)) {
      const std::size_t moves = each.at - std::exchange(at, each.at);
      const std::size_t action =
          moves * names_of(Action{}).size() + std::to_underlying(each.action);
      episode["proposed"].push_back(action * 360 + std::lround(each.heading) % 360);
    }
    add_beliefs(line, streets, episode);
    if (const auto exchanges = line.find("exchanges")) {
      for (const JsonValue& each : exchanges->items()) {
        episode["exchanges"].push_back(
            {each.at("step").integer(), each.at("repeated_lines").integer(),
             each.at("prompt").text(), each.at("pictures").integer(), each.at("answer").text(),
             tokens_in(each).prompt, tokens_in(each).answer});
      }
    }
    Data path = Data::array();
    for (const JsonValue& node : line.at("path").items()) path.push_back(streets.index_of(node));
    if (path != route) episode["path"] = std::move(path);
    episode["interventions"] = Data::array();
    for (const JsonValue& intervention : line.at("interventions").items()) {
      episode["interventions"].push_back(intervention.raw());
      episode["interventions"].back()["blocked"] = streets.index_of(intervention.at("blocked"));
    }
    return episode;
  }

  FrameSelector* film_;
  std::vector<Data> runs_;
  std::map<std::string, Data> views_;
  std::map<std::string, Streets> streets_;
  std::map<std::string, Data> routes_;
  std::map<std::string, std::set<Data>> signs_;
};

}  // namespace

std::string report_html(std::span<const fs::path> folders, std::span<const fs::path> benchmarks,
                        const FrameSource& frame_source) {
  FrameSelector selector(frame_source);
  PageData data(selector);
  std::vector<RunResults> results;
  for (const fs::path& run : find_runs(folders)) {
    data.add_run(run);
    results.push_back(read_results(run));
  }
  Data all = data.to_data();
  for (const auto& [index, run] : std::views::enumerate(results))
    all["runs"][index].update(run_statistics(run));
  all.update(page_statistics(results));
  all["frames"] = selector.render();
  all["pictures"] = Data::array();
  for (const fs::path& folder : benchmarks)
    std::ranges::move(picture_data(folder), std::back_inserter(all["pictures"]));
  return filled_page(
      "report", embedded::page_html(), embedded::page_css(),
      joined(std::array{embedded::elements_js(), embedded::results_js(), embedded::exports_js(),
                        embedded::streets_js(), embedded::map_js(), embedded::beliefs_js(),
                        embedded::sketch_js(), embedded::replay_js(), embedded::comparison_js(),
                        embedded::viewer_js(), embedded::pictures_js()},
             "\n"),
      all.dump(-1, ' ', false, Data::error_handler_t::replace));
}

}  // namespace rulenav
