// libFuzzer's entry for the parsers that rulenav has of its own. $RULENAV_FUZZ names the group.
// An Error is a proper refusal. Any other exception, or a sanitizer's report, is a finding.

#include <cstdlib>
#include <fstream>
#include <map>

#include "rulenav/agents/prompt_template.h"
#include "rulenav/agents/verbaliser.h"
#include "rulenav/benchmark/benchmark_io.h"
#include "rulenav/benchmark/manifest.h"
#include "rulenav/benchmark/osm_import.h"
#include "rulenav/camera/geotag.h"
#include "rulenav/core/shard.h"
#include "rulenav/core/text.h"
#include "rulenav/detection/photo_set.h"
#include "rulenav/eval/recording.h"
#include "rulenav/osm/detail/overpass.h"
#include "rulenav/osm/detail/xml.h"
#include "rulenav/questions/answers.h"
#include "rulenav/recording/calibration_file.h"
#include "rulenav/recording/detail/frame_names.h"
#include "rulenav/recording/detail/gopro.h"
#include "rulenav/recording/instant.h"
#include "rulenav/recording/pose_file.h"
#include "rulenav/recording/review.h"
#include "rulenav/recording/router.h"
#include "rulenav/rules/rules_io.h"
#include "rulenav/rules/traps.h"
#include "rulenav/siting/map_rules.h"
#include "rulenav/siting/siting.h"
#include "rulenav/streets/graph_io.h"
#include "rulenav/streets/track_repair.h"
#include "rulenav/vlm/question.h"

namespace rulenav {
namespace {

/// The folder that $RULENAV_FUZZ_BENCH names.
const Benchmark& small_benchmark() {
  static const Benchmark kBenchmark = read_benchmark(environment_value("RULENAV_FUZZ_BENCH"));
  return kBenchmark;
}

void attempt(const std::function<void()>& read) {
  try {
    read();
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
  }
}

/// As nodes and links, with a form feed between them; as labels; and as forbidden moves.
void tables(const std::string& bytes) {
  static const ScratchFolder kFolder;
  const auto save = [](std::string_view name, std::string_view text) {
    std::ofstream(kFolder.path() / name, std::ios::binary) << text;
  };
  const std::size_t divide = bytes.find('\f');
  save("nodes.txt", bytes.substr(0, divide));
  save("links.txt", bytes.substr(divide + 1));
  save("labels.csv", bytes);
  const Benchmark& benchmark = small_benchmark();
  static const Rules kRules = benchmark.rules(4);
  attempt([&] { fingerprint_of(read_graph(kFolder.path())); });
  attempt([&] { read_photo_set(kFolder.path(), benchmark.catalogue); });
  attempt(
      [&] { check_forbidden(read_text(kFolder.path() / "labels.csv"), kRules, benchmark.graph); });
}

void records(const std::string& bytes) {
  const auto& [graph, episodes, catalogue, traveller] =
      std::tie(small_benchmark().graph, small_benchmark().episodes, small_benchmark().catalogue,
               small_benchmark().traveller);
  const TextFile file{"input", bytes};
  attempt([&] { episodes_text(read_episodes(file, graph), graph); });
  attempt([&] {
    postings_text({graph, read_postings(file, graph, catalogue), catalogue, traveller}, graph);
  });
  attempt([&] {
    const Rules rules(graph, read_regulations(file, graph, catalogue), catalogue, traveller);
    Traps(graph, rules.mask()).off_the_main_part();
  });
  attempt([&] { read_roadways(file, graph); });
  attempt([&] { read_manifest(file, graph, catalogue); });
  attempt([&] { read_recordings(file, graph, episodes, {}); });
  attempt([&] { read_landmarks(file, graph); });
  attempt([&] { Catalogue().extend(file); });
  attempt([&] { Shard::parse(bytes); });
  static const MoveMask kNoRules(graph);
  static const Landmarks kNoLandmarks;
  Verbaliser({graph, episodes[0], kNoRules, Dialect::kVelma, 0}, kNoLandmarks).read(bytes);
  attempt([&] { PromptTemplate(file).fingerprint(); });
  attempt([&] { read_questions(file); });
  attempt([&] { read_answers(file, std::vector<MoveQuestion>{{"1"}, {"q2"}}); });
  yes_or_no(bytes);
  Question().read(bytes);
  Question::read_simple(bytes);
}

void maps(const std::string& bytes) {
  attempt([&] {
    osm::Extract extract("input");
    if (bytes.starts_with('<')) {
      static const ScratchFolder kFolder;
      std::ofstream(kFolder.path() / "map.osm", std::ios::binary) << bytes;
      osm::read_xml(kFolder.path() / "map.osm", extract);
    } else if (bytes.starts_with('{')) {
      osm::read_overpass_json({"input", bytes}, extract);
    } else {
      for (const std::string_view line : lines_of(bytes)) extract.add(line);
    }
    extract.finish();
    // A way across the world is valid, but takes too long to lay out.
    for (const osm::Way& way : extract.highways() | std::views::values) {
      for (const osm::OsmId node : way.nodes) {
        if (LocalPlane().project(extract.location(node).value_or(LatLng())).length() > 500) return;
      }
    }
    const auto traveller = static_cast<Traveller>(bytes.size() % names_of(Traveller{}).size());
    osm::Import import = osm::import_map(extract, traveller);
    Benchmark& benchmark = import.benchmark;
    lay_out_streets(benchmark,
                    {.style = bytes.size() % 3 == 0 ? Siting::kFixed : Siting::kSurveyed});
    const MapAccount account =
        regulate_for_drivers(benchmark, import.rules.closures, osm::survey_of(extract).signs);
    add_episodes(import, {1, 1, 9}, account.listed);
    site_signs(benchmark);
    const std::string text = postings_text(benchmark.rules(1), benchmark.graph);
    attempt([&] { read_postings({"postings", text}, benchmark.graph, benchmark.catalogue); });
  });
}

void geotags(const std::string& bytes) {
  attempt([&] { read_geotag({"input", bytes}); });
}

/// As frames' names, as poses, as GoPro's metadata, as a calibration, and as the signs that `watch`
/// found.
void recordings(const std::string& bytes) {
  constexpr std::size_t kLongestFileName = 255;
  std::vector<std::string> names;
  for (const std::string_view line : lines_of(bytes)) {
    names.emplace_back(line.substr(0, kLongestFileName));
    if (pattern_of_name(names.back()) != pattern_of_name(names.front())) names.pop_back();
  }
  if (!names.empty() && !times_in_names(names)) numbers_in_names(names);
  attempt([&] {
    RecordedPoses poses = read_poses({"input", bytes});
    repair_odometry(poses.odometry, poses.has_headings);
    repair_fixes(poses.fixes);
    if (!poses.odometry.empty()) PoseTrack::of_rough(poses.odometry, poses.has_headings).at(1);
    if (!poses.fixes.empty()) PoseTrack::of_fixes(poses.fixes).at(1);
  });
  attempt([&] {
    fitted_to(read_calibration({"input", bytes}).calibration, {640, 360}, {}).undistorted({});
  });
  parse_instant(bytes);
  gopro_fixes(bytes, 0, 1);
  if (!bytes.starts_with('{')) return;
  static const ScratchFolder kFolder;
  static const osm::RoadMap kMap = osm::read_editable_map(environment_value("RULENAV_FUZZ_MAP"));
  const std::array files{kFolder.path() / "signs.geojson"};
  std::ofstream(files[0], std::ios::binary) << bytes;
  attempt([&] { Router(kMap, files).warnings(); });
  attempt([&] { review(files, kMap.catalogue, &kMap); });
}

}  // namespace
}  // namespace rulenav

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace rulenav;
  static const auto kGroup = std::map<std::string, void (*)(const std::string&)>{
      {"tables", tables},
      {"records", records},
      {"maps", maps},
      {"geotags", geotags},
      {"recordings", recordings}}.at(environment_value("RULENAV_FUZZ"));
  kGroup({reinterpret_cast<const char*>(data), size});
  return 0;
}
