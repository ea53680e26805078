#include <unistd.h>

#include <map>
#include <print>
#include <set>

#include "rulenav/app/progress_bar.h"
#include "rulenav/app/read_line.h"
#include "rulenav/app/shared_options.h"
#include "rulenav/camera/marked_image.h"
#include "rulenav/camera/orientation.h"
#include "rulenav/core/ownership.h"
#include "rulenav/core/version.h"
#include "rulenav/detection/sign_pictures.h"

namespace rulenav::app {
namespace {

struct ReadArguments : ReaderArguments {
  std::vector<fs::path> images;
  PhotoOptions photo;
  fs::path draw;
};

/// A file for each image, in the folder --draw, or that file itself.
std::vector<fs::path> drawings_for(const ReadArguments& arguments) {
  std::vector<fs::path> drawings;
  if (arguments.draw.empty()) return drawings;
  check_extension(arguments.draw, {".png", ".jpg", ".jpeg"});
  std::set<fs::path> taken;
  for (const fs::path& image : arguments.images) taken.insert(fs::weakly_canonical(image));
  for (const fs::path& image : arguments.images) {
    const fs::path name = image.filename() += is_jpeg_or_png_name(image) ? "" : ".png";
    drawings.push_back(is_jpeg_or_png_name(arguments.draw) ? arguments.draw
                                                           : arguments.draw / name);
    if (!taken.insert(fs::weakly_canonical(drawings.back())).second) {
      Source{drawings.back()}.fail("a drawing would replace this image, or another drawing",
                                   "Give --draw a folder of its own, and images different names");
    }
  }
  return drawings;
}

void run(const ReadArguments& arguments) {
  if (const auto fov = arguments.photo.fov; fov && *fov >= 180 && *fov != 360)
    throw Error("no flat picture is 180 degrees wide", "Give less, or --fov 360 for a panorama");
  const std::vector<fs::path> drawings = drawings_for(arguments);
  const Catalogue catalogue = arguments.inputs.read_catalogue();
  PerceptionOptions options = arguments.sight.options();
  options.detection = !arguments.photo.crop;
  const Perception perception(catalogue, arguments.traveller, options);

  const auto read_one = [&](std::size_t index) -> Json {
    Image photo;
    try {
      photo = decode_upright(read_encoded_image(arguments.images[index]));
    } catch (const Error& error) {
      warn(error.what());
      Json line{{"error", error.what()}};
      if (const auto action = arguments.photo.action) {
        line.update(verdict_json(*action, {.reason = "the image could not be read"}, {}));
      }
      return line;
    }
    const PhotoReading reading = read_photo(photo, perception.pipeline(), arguments.photo);
    if (!drawings.empty()) write_marked_image(drawings[index], annotated(photo, reading.signs));
    return to_json(reading, arguments.photo.action, arguments.traveller);
  };

  std::mutex mutex;
  std::map<std::size_t, Json> waiting;
  std::size_t printed = 0;
  std::size_t failed = 0;
  std::atomic<std::size_t> next = 0;
  const auto work = [&](std::size_t /*unused*/) {
    // Taken in order, so that each line comes as soon as it can.
    const std::size_t index = next++;
    Json line{{"image", arguments.images[index]}};
    line.update(read_one(index));
    line.update({{"models", to_json(perception.pipeline().models)}, {"format", kFormatVersion}});
    const std::scoped_lock lock(mutex);
    if (line.contains("error") || line.contains("failure") || line.value("verdict", "") == "failed")
      ++failed;
    waiting[index] = std::move(line);
    for (; waiting.contains(printed); waiting.erase(printed++)) {
      std::println("{}", json_text(waiting[printed]));
    }
    std::fflush(stdout);
  };
  parallel_for(arguments.images.size(), work,
               isatty(STDOUT_FILENO) != 0 ? Progress() : show_progress("images"));
  if (failed > 0) {
    throw Error(formatted("{} of the images could not be read or judged", failed),
                "Their lines say why; the rest are done");
  }
}

}  // namespace

void add_read(Command& command) {
  auto& arguments = command.calls<ReadArguments>(run);
  command.paths("IMAGE", arguments.images, "JPEG, PNG, WebP, AVIF, TIFF, BMP or PPM files")
      .required();
  Option& crop = command.flag("--crop", arguments.photo.crop, "Each image is one sign");
  command.choice("--action", arguments.photo.action, "Add the verdict on this move");
  command
      .number("--fov", arguments.photo.fov, 1, 360,
              "Degrees from left to right, to tell which signs govern the move; 360 is a panorama")
      .excludes(crop);
  command.path("--draw", arguments.draw, "A folder, or one file, for pictures of what was found");
  arguments.bind(command);
}

}  // namespace rulenav::app
