#include <cstring>
#include <print>
#include <set>

#include "rulenav/app/progress_bar.h"
#include "rulenav/app/shared_options.h"
#include "rulenav/camera/geotag.h"
#include "rulenav/camera/jpeg.h"
#include "rulenav/core/parallel.h"
#include "rulenav/panoramas/photographs.h"
#include "rulenav/streets/track.h"

namespace rulenav::app {
namespace {

enum class HeadingSource : std::uint8_t { kAuto, kTags, kTrack };
constexpr Names<3> names_of(HeadingSource) { return {"auto", "tags", "track"}; }

struct ImportPhotosArguments {
  fs::path folder;
  GraphDestination destination;
  LinkingOptions linking;
  HeadingSource headings = HeadingSource::kAuto;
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
      const Source source{photos[i].file};
      const EncodedImage image = read_encoded_image(photos[i].file);
      if (!is_jpeg(image))
        source.fail("it is damaged or no JPEG, and only a JPEG's geotags are read", "Convert it");
      photos[i].tag = read_geotag(image);
      check_panorama_shape(photos[i].tag.size, source);
      if (!photos[i].tag.location) source.fail("it has no position", "Geotag it, in EXIF or XMP");
    } catch (const Error& error) {
      photos[i].problem = error.what();
    }
  };
  parallel_for(photos.size(), read, show_progress("photographs"));
  return photos;
}

/// Returns how many it took.
std::size_t take_headings_from_track(std::vector<TaggedPhoto>& photos,
                                     const ImportPhotosArguments& arguments) {
  if (arguments.headings == HeadingSource::kTags) return 0;
  std::vector<TaggedPhoto*> in_order;
  for (TaggedPhoto& photo : photos) {
    if (photo.problem.empty()) in_order.push_back(&photo);
  }
  std::ranges::sort(in_order, [](const TaggedPhoto* a, const TaggedPhoto* b) {
    // By name, shot9 comes before shot10.
    return a->tag.time != b->tag.time ? a->tag.time < b->tag.time
                                      : strverscmp(a->file.c_str(), b->file.c_str()) < 0;
  });
  // A camera without a compass writes 0 for every picture.
  const bool tags_count = arguments.headings == HeadingSource::kAuto &&
                          std::ranges::any_of(in_order, [](const TaggedPhoto* photo) {
                            return photo->tag.heading.value_or(Heading()) != Heading();
                          });
  std::vector<LatLng> track;
  track.reserve(in_order.size());
  for (const TaggedPhoto* photo : in_order) track.push_back(photo->tag.location.value_or(LatLng()));
  std::size_t taken = 0;
  for (const auto& [photo, heading] :
       std::views::zip(in_order, headings_along(track, arguments.linking))) {
    if (tags_count && photo->tag.heading) continue;
    photo->tag.heading = heading;
    photo->tag.magnetic = false;
    taken += heading ? 1 : 0;
  }
  return taken;
}

void add_place(NodeList& places, const TaggedPhoto& photo) {
  const Source source{photo.file};
  if (!photo.tag.heading) {
    source.fail("it has no heading, from its tags or from a neighbour on the track",
                "Set its GPSImgDirection or PoseHeadingDegrees, or raise --max-link");
  }
  const LatLng location = photo.tag.location.value_or(LatLng());
  places.add(
      {photo.file.stem(), *photo.tag.heading, {rounded(location.lat, 8), rounded(location.lng, 8)}},
      source);
}

void run(const ImportPhotosArguments& arguments) {
  arguments.destination.check();
  std::vector<TaggedPhoto> photos = tagged_photos(arguments.folder);
  const std::size_t from_track = take_headings_from_track(photos, arguments);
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
        formatted("it has {} usable panoramas, and no two can be linked", places.size()),
        "Give geotagged 360-degree JPEGs, or raise --max-link");
  }
  arguments.destination.write(graph);
  for (std::size_t i = 0; i < places.size(); ++i) {
    const std::string& name = places[NodeId(i)].name;
    if (!graph.nodes().find(name)) std::println("Left out, as too near another: {}", name);
  }
  if (from_track > 0) {
    std::println(
        "{} headings are from the track, so the camera is taken to have faced forwards.{}",
        from_track,
        arguments.headings == HeadingSource::kAuto
            ? " Their tags have none, or all say 0; if that is right, give --headings tags."
            : "");
  }
  if (const auto tilted = std::ranges::count_if(photos, &Geotag::is_tilted, &TaggedPhoto::tag))
    std::println("{} panoramas are tilted, and are levelled whenever they are read.", tilted);
  std::fflush(stdout);
  if (const auto parts = part_sizes(graph); parts.size() > 1) {
    warn(formatted(
        "The graph has {} parts, the largest of {} nodes. A higher --max-link may join them.",
        parts.size(), parts.front()));
  }
  if (std::ranges::any_of(photos, [](const TaggedPhoto& photo) { return photo.tag.magnetic; }))
    warn("Some headings are from magnetic north. They are taken as they are.");
  if (places.size() < photos.size()) {
    throw Error(
        formatted("{} of the photographs are not in the graph", photos.size() - places.size()),
        "Mend or remove those named above, and run this with --overwrite");
  }
}

}  // namespace

void add_import_photos(Command& command) {
  auto& arguments = command.calls<ImportPhotosArguments>(run);
  command.path("DIR", arguments.folder, "Folder of equirectangular JPEGs").required();
  arguments.destination.bind(command);
  command.number("--min-spacing", arguments.linking.min_spacing, 0.5, 100,
                 "Metres within which only the first photograph is used");
  command.number("--max-link", arguments.linking.max_link, 1, 200,
                 "Metres beyond which none are linked");
  command.choice("--headings", arguments.headings,
                 "Where headings come from; auto takes the track's where the tags have none");
}

}  // namespace rulenav::app
