#include <print>
#include <set>

#include "rulenav/app/picture_options.h"
#include "rulenav/app/progress_bar.h"
#include "rulenav/app/shared_options.h"
#include "rulenav/artwork/artwork.h"
#include "rulenav/camera/marked_image.h"
#include "rulenav/core/ownership.h"
#include "rulenav/core/version.h"

namespace rulenav::app {
namespace {

struct FacesArguments {
  Inputs inputs;
  std::vector<fs::path> packs;
  fs::path out;
};

struct Entry {
  const Category* category;
  std::string name;
  std::function<SignFace()> face;
};

/// A pack adds to rulenav's own drawings here, where elsewhere it replaces them.
std::vector<Entry> entries_of(const Catalogue& catalogue, const Artwork& artwork) {
  std::vector<Entry> entries;
  std::set<fs::path> taken;
  for (const Category& category : catalogue.categories()) {
    for (const Design& design : category.designs) {
      const std::span<const fs::path> files = artwork.files_for(design.id);
      if (const auto drawn = drawn_face(design.id)) {
        entries.push_back({&category, design.id, [face = *drawn] { return face; }});
      } else if (files.empty()) {
        // This says what is lacking.
        artwork.face(design.id);
      }
      for (std::size_t i = 0; i < files.size(); ++i) {
        if (!taken.insert(files[i]).second) continue;
        entries.push_back(
            {&category, files[i].stem(), [&, i] { return artwork.face(design.id, i); }});
      }
    }
  }
  for (const fs::path& file : artwork.unnamed_files()) {
    entries.push_back({nullptr, file.stem(), [&] { return read_face(file, std::nullopt); }});
  }
  return entries;
}

void run(const FacesArguments& arguments) {
  const Signature older = json_with({"faces"});
  check_replaceable(arguments.out / "faces.json", older);
  for (const fs::path& pack : arguments.packs) refuse_to_overwrite(pack, arguments.out);
  const Catalogue catalogue = arguments.inputs.read_catalogue();
  const Artwork artwork(catalogue, arguments.packs);
  const std::vector<Entry> entries = entries_of(catalogue, artwork);
  const auto file_of = [](std::size_t i) { return formatted("face-{}.png", i); };
  const auto write = [&](std::size_t i) {
    write_marked_image(arguments.out / file_of(i), entries[i].face().image);
  };
  parallel_for(entries.size(), write, show_progress("faces"));

  Json index{{"format", kFormatVersion}};
  for (std::size_t i = 0; i < entries.size(); ++i) {
    const Category* category = entries[i].category;
    index["faces"].push_back(
        {{"file", file_of(i)},
         {"name", entries[i].name},
         {"category", category != nullptr ? Json(category->name) : Json()},
         {"restricts", category != nullptr && category->restricts(Traveller::kCar)}});
  }
  write_output(arguments.out / "faces.json", json_text(index, 1) + '\n', older);
  std::println("Wrote {} faces to {}", entries.size(), arguments.out.string());
}

}  // namespace

void add_faces(Command& command) {
  auto& arguments = command.calls<FacesArguments>(run);
  command.path("--out", arguments.out, "Folder for the PNGs and faces.json").required();
  bind_packs(command, arguments.packs);
  arguments.inputs.bind_catalogues(command);
}

}  // namespace rulenav::app
