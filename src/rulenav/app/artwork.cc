#include "rulenav/artwork/artwork.h"

#include <print>
#include <set>

#include "rulenav/app/picture_options.h"
#include "rulenav/app/shared_options.h"
#include "rulenav/artwork/contact_sheet.h"
#include "rulenav/artwork/sign_drawing.h"
#include "rulenav/camera/marked_image.h"
#include "rulenav/core/ownership.h"

namespace rulenav::app {
namespace {

struct ArtworkArguments {
  Inputs inputs;
  CategorySearch search;
  std::vector<fs::path> packs;
  fs::path out;
  fs::path svg;
  std::size_t variants = 1;
};

void run(const ArtworkArguments& arguments) {
  if (!is_jpeg_or_png_name(arguments.out)) {
    Source{arguments.out}.fail("this is no name for a picture", "End it in .png or .jpg");
  }
  const Catalogue catalogue = arguments.inputs.read_catalogue();
  const Artwork artwork(catalogue, arguments.packs);
  std::vector<SheetEntry> entries;
  std::set<fs::path> shown;
  for (const Category* category : arguments.search.find(catalogue)) {
    for (const Design& design : category->designs) {
      const std::span<const fs::path> files = artwork.files_for(design.id);
      if (files.empty()) entries.push_back({artwork.face(design.id), category->name, design.id});
      for (std::size_t i = 0; i < std::min(files.size(), arguments.variants); ++i) {
        refuse_to_overwrite(files[i], arguments.out);
        if (!shown.insert(files[i]).second) continue;
        const std::string name = files[i].filename();
        entries.push_back({artwork.face(design.id, i), category->name,
                           name.substr(name.size() - std::min(name.size(), 22UZ))});
      }
      if (const auto svg = sign_svg(design.id); svg && !arguments.svg.empty()) {
        const fs::path file = arguments.svg / (design.id + ".svg");
        // One that differs has been edited, to serve as artwork.
        refuse_stranger(file, [&](std::string_view start) { return start == *svg; });
        write_atomically(file, *svg);
      }
    }
  }
  write_marked_image(arguments.out, contact_sheet(entries));
  std::println("Wrote {}, with {} signs", arguments.out.string(), entries.size());
}

}  // namespace

void add_artwork(Command& command) {
  auto& arguments = command.calls<ArtworkArguments>(run);
  arguments.search.bind(command);
  command.path("--out", arguments.out, "The PNG or JPEG to write").required();
  bind_packs(command, arguments.packs);
  command.number("--variants", arguments.variants, 1, 12, "Files of a pack to show for a design");
  command.path("--svg", arguments.svg, "Also write rulenav's own drawings to this folder");
  arguments.inputs.bind_catalogues(command);
}

}  // namespace rulenav::app
