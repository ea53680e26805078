#include "rulenav/app/picture_options.h"

#include "rulenav/app/progress_bar.h"

namespace rulenav::app {

Option& bind_packs(Command& command, std::vector<fs::path>& packs) {
  return command.paths("--artwork", packs, "Folders of sign faces to use before rulenav's own")
      .rare();
}

void bind_source(Command& command, PictureSource& source) {
  command.path("--panoramas", source.panoramas,
               "A folder of <id>.jpg, or StreetLearn's LevelDB; by default streets are rendered");
  bind_packs(command, source.packs);
}

Option& LevelArguments::bind(Command& command, int lowest_level) {
  command.path("BENCH", benchmark, "A benchmark's folder").required();
  Option& option = command.number("--level", level, lowest_level, kLevels, "The level");
  bind_source(command, source);
  return option;
}

FrameSource frame_source_of(const Benchmark& benchmark, const fs::path& folder,
                            const PictureSource& source) {
  const auto camera_for = [&benchmark, folder, source](int level) {
    const auto pictures = std::make_shared<LevelPictures>(benchmark, folder, level, source);
    return [pictures](NodeId node, Heading heading) {
      return data_url(pictures->with_signs().view(node, {heading, 0, 100, {480, 216}}), 55);
    };
  };
  return {.benchmark = &benchmark, .camera_for = camera_for, .progress = show_progress("frames")};
}

void fail_on_bad_panoramas(std::span<const std::string> problems, std::string_view consequence) {
  for (const std::string& problem : problems) warn(problem);
  if (problems.empty()) return;
  throw Error(
      formatted("{} of the panoramas could not be read, so {}", problems.size(), consequence),
      "The rest is done. Supply them, and run this again");
}

}  // namespace rulenav::app
