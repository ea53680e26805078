#include "rulenav/net/datasets.h"

#include "rulenav/core/json.h"
#include "rulenav/net/http.h"
#include "rulenav/streets/graph_io.h"
#include "rulenav/streets/poi.h"

namespace rulenav {
namespace {

// Fixed commits: a download can resume only if the contents never change.
constexpr std::string_view kGraphSource =
    "lil-lab/touchdown/2ad8ef2664d1aa8ff1a8eebf88b9e88b2cb1d1c6";
constexpr std::string_view kEpisodeSource =
    "raphael-sch/map2seq_vln/f27b05f18764c043e036c1df62a5ca205017ed09";
constexpr std::string_view kPoiSource =
    "fuzsh/groke/228a20f8cc8bb50b56f7fd8227bbadd2a4228da3/data/map2seq/osm/graph/pois.txt";

struct RemoteFile {
  std::string source;
  fs::path local;
};

std::string address_of(const FetchOptions& options, std::string_view source) {
  const std::string& base = options.base_url;
  return formatted("{}/{}", base.substr(0, base.find_last_not_of('/') + 1), source);
}

}  // namespace

fs::path fetch_file(const FetchOptions& options, const std::string& source,
                    const Progress& progress) {
  const fs::path file = options.cache / "files" / source;
  const FolderLock lock(file.parent_path());
  if (!fs::exists(file)) download(address_of(options, source), file, progress);
  return file;
}

fs::path fetch_dataset(const FetchOptions& options,
                       const std::function<Progress(const std::string&)>& progress_of) {
  const std::string name = formatted("{}_{}", name_of(options.dataset), name_of(options.scenario));
  const fs::path folder = options.cache / name;
  const FolderLock lock(folder);

  // What does not read is set aside, so that the next call downloads it again.
  const auto fetch = [&](const std::vector<RemoteFile>& files, const auto& read) {
    for (const auto& [source, local] : files) {
      if (fs::exists(local)) continue;
      download(address_of(options, source), local,
               progress_of ? progress_of(local.filename()) : Progress());
    }
    try {
      read();
    } catch (const Error& error) {
      for (const RemoteFile& file : files) fs::rename(file.local, file.local.string() + ".bad");
      throw Error(formatted("{} That download is unusable, and now ends in .bad", error.what()),
                  "Check the base URL, and fetch again");
    }
  };

  fetch({{formatted("{}/graph/nodes.txt", kGraphSource), folder / "graph/nodes.txt"},
         {formatted("{}/graph/links.txt", kGraphSource), folder / "graph/links.txt"}},
        [&] { read_graph(folder / "graph"); });
  for (const std::string_view split : {"dev.json", "test.json", "train.json"}) {
    fetch({{formatted("{}/datasets/{}/data/{}", kEpisodeSource, name, split), folder / split}},
          [&] {
            for_each_record(read_text(folder / split),
                            [](const JsonValue& episode) { episode.at("route_panoids"); });
          });
  }
  // The rest is of use without them, and a mirror may lack them.
  try {
    fetch({{std::string(kPoiSource), folder / "pois.txt"}},
          [&] { read_pois(read_text(folder / "pois.txt")); });
  } catch (const Error& error) {
    warn(formatted("There is no pois.txt, and so no landmarks: {}", error.what()));
  }
  return folder;
}

std::string_view credit_of(Dataset dataset) {
  if (dataset == Dataset::kTouchdown) {
    return "Touchdown: Chen et al. 2019, CC BY 4.0. Splits: Schumann and Riezler 2022. "
           "Landmarks: OpenStreetMap contributors, ODbL.";
  }
  return "map2seq: Schumann and Riezler; the data states no licence. "
         "Graph: Touchdown, Chen et al. 2019, CC BY 4.0. "
         "Landmarks: OpenStreetMap contributors, ODbL.";
}

}  // namespace rulenav
