#include <format>
#include <print>
#include <set>

#include "cli/progress_bar.h"
#include "cli/shared_options.h"
#include "rulenav/core/parallel.h"
#include "rulenav/imaging/geotag.h"
#include "rulenav/imaging/photographs.h"
#include "rulenav/streets/linking.h"

namespace rulenav::cli {
namespace {

struct ImportPhotosArguments {
  fs::path folder;
  GraphDestination destination;
  LinkingOptions linking;
};

struct TaggedPhoto {
  fs::path file;
  Geotag tag;
  std::string problem;
};

std::vector<TaggedPhoto> tagged_photos(const fs::path& folder) {
  if (!fs::is_directory(folder)) Source{folder}.fail("there is no such folder", "Check the path");
  std::set<fs::path> files;
  for (const fs::path& file : fs::directory_iterator(folder)) {
    // macOS leaves a hidden twin of each file on a card.
    if (is_image_name(file) && !file.filename().string().starts_with("._")) files.insert(file);
  }
  std::vector<TaggedPhoto> photos;
  photos.reserve(files.size());
  for (const fs::path& file : files) photos.push_back({file});
  const auto read = [&](std::size_t i) {
    try {
      if (folded(photos[i].file.extension().string()) == ".png")
        Source{photos[i].file}.fail("only a JPEG's geotags are read", "Convert it");
      photos[i].tag = read_geotag(read_encoded_image(photos[i].file));
    } catch (const Error& error) {
      photos[i].problem = error.what();
    }
  };
  parallel_for(photos.size(), read, show_progress("photographs"));
  return photos;
}

void add_place(NodeList& places, const TaggedPhoto& photo) {
  const Source source{photo.file};
  const auto& [size, location, heading, magnetic] = photo.tag;
  check_panorama_shape(size, source);
  if (!location) source.fail("it has no position", "Geotag it, in EXIF or XMP");
  if (!heading) source.fail("it has no heading", "Set its GPSImgDirection or PoseHeadingDegrees");
  places.add({photo.file.stem(), *heading, {rounded(location->lat, 8), rounded(location->lng, 8)}},
             source);
}

void run(const ImportPhotosArguments& arguments) {
  arguments.destination.check();
  std::vector<TaggedPhoto> photos = tagged_photos(arguments.folder);
  NodeList places;
  for (TaggedPhoto& photo : photos) {
    try {
      if (photo.problem.empty()) add_place(places, photo);
    } catch (const Error& error) {
      photo.problem = error.what();
    }
    if (!photo.problem.empty()) warn(photo.problem);
  }
  const Graph graph = link_places(places, arguments.linking);
  if (graph.link_count() == 0) {
    Source{arguments.folder}.fail(
        std::format("it has {} usable panoramas, and no two can be linked", places.size()),
        "Give geotagged 360-degree JPEGs, or raise --max-link");
  }
  arguments.destination.write(graph);
  for (std::size_t i = 0; i < places.size(); ++i) {
    const std::string& name = places[NodeId(i)].name;
    if (!graph.nodes().find(name)) std::println("Left out, as too near another: {}", name);
  }
  std::fflush(stdout);
  if (const auto parts = part_sizes(graph); parts.size() > 1) {
    warn(std::format(
        "The graph has {} parts, the largest of {} nodes. A higher --max-link may join them.",
        parts.size(), parts.front()));
  }
  if (std::ranges::any_of(photos, [](const TaggedPhoto& photo) { return photo.tag.magnetic; }))
    warn("Some headings are from magnetic north. They are taken as they are.");
  if (places.size() < photos.size()) {
    throw Error(
        std::format("{} of the photographs are not in the graph", photos.size() - places.size()),
        "Mend or remove those named above, and run this with --overwrite");
  }
}

}  // namespace

void add_import_photos(CLI::App& program) {
  Command command(program, "import-photos", "Make a graph from geotagged 360-degree photographs");
  auto& arguments = command.arguments<ImportPhotosArguments>();
  command.path("DIR", arguments.folder, "Folder of equirectangular JPEGs").required();
  arguments.destination.bind(command);
  command.number("--min-spacing", arguments.linking.min_spacing, 0.5, 100,
                 "Metres within which only the first photograph is used");
  command.number("--max-link", arguments.linking.max_link, 1, 200,
                 "Metres beyond which none are linked");
  command.action([&] { run(arguments); });
}

}  // namespace rulenav::cli
