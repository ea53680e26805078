#include "rulenav/app/review.h"

#include <print>

#include "rulenav/app/shared_options.h"
#include "rulenav/benchmark/road_map.h"
#include "rulenav/core/ownership.h"
#include "rulenav/recording/review.h"
#include "rulenav/report/page.h"

namespace rulenav::app {
namespace {

constexpr std::string_view kReviewPage = "review.html";
constexpr std::string_view kJosmFile = "edits.osm";
constexpr std::string_view kTasksFile = "maproulette.geojson";

struct ReviewArguments {
  std::vector<fs::path> drives;
  fs::path map;
  std::optional<Traveller> traveller;
  fs::path out;
  Inputs inputs;
};

void review_drives(const ReviewArguments& arguments) {
  check_review_folder(arguments.out);
  const std::optional<osm::RoadMap> map = read_map_to_review(arguments.map, arguments.traveller);
  write_review(arguments.drives, arguments.inputs.read_catalogue(), map ? &*map : nullptr,
               arguments.out, stdout);
}

}  // namespace

std::optional<osm::RoadMap> read_map_to_review(const fs::path& path,
                                               std::optional<Traveller> traveller) {
  if (path.empty()) return std::nullopt;
  return fs::is_directory(path) ? read_map_or_benchmark(path, traveller)
                                : osm::read_editable_map(path, traveller);
}

void check_review_folder(const fs::path& out) {
  for (const std::string_view name : {kReviewPage, kJosmFile, kTasksFile})
    check_replaceable(out / name);
}

void write_review(std::span<const fs::path> drives, const Catalogue& catalogue,
                  const osm::RoadMap* map, const fs::path& out, std::FILE* words) {
  constexpr std::size_t kMostEditsListed = 30;
  const Review found = review(drives, catalogue, map);
  write_output(out / kReviewPage, review_html(found.page));
  for (const auto& [name, text] :
       {std::pair(kJosmFile, &found.josm_file), {kTasksFile, &found.maproulette_tasks}}) {
    if (text->empty()) {
      remove_output(out / name);
    } else {
      write_output(out / name, *text);
    }
  }
  for (const std::string& warning : found.warnings) warn(warning);
  if (!found.edits.empty())
    std::println(words, "Edits proposed in {}: {}", (out / kJosmFile).string(), found.edits.size());
  for (const std::string& edit : found.edits | std::views::take(kMostEditsListed))
    std::println(words, "  {}", edit);
  std::println(words, "To check the findings, open {}", (out / kReviewPage).string());
}

void add_review(Command& command) {
  auto& arguments = command.calls(review_drives);
  command.paths("DRIVE", arguments.drives, "Folders of `watch`, or the signs that a review saved")
      .required();
  command.path("--out", arguments.out, "Folder to write").required();
  const Option& map =
      command.path("--map", arguments.map, "An OpenStreetMap extract to compare the signs with");
  command.choice("--traveller", arguments.traveller, "Whom the signs must bind (default car)")
      .needs(map);
  arguments.inputs.bind_catalogues(command);
}

}  // namespace rulenav::app
