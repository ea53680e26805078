#include "rulenav/osm/osmium.h"

#include <reproc++/drain.hpp>
#include <reproc++/reproc.hpp>

#include "rulenav/osm/detail/overpass.h"
#include "rulenav/osm/detail/xml.h"

namespace rulenav::osm {
namespace {

std::string format_of(const fs::path& file) {
  const std::string name = folded(file.filename().string());
  for (const std::string format :
       {"pbf", "osm", "osm.gz", "osm.bz2", "xml", "o5m", "opl", "json", "geojson"}) {
    if (name.ends_with("." + format)) return format;
  }
  Source{file}.fail("its name does not say what it holds",
                    "End it with .osm.pbf, .osm, .osm.gz, .osm.bz2 or .json");
}

void read_with_osmium(const fs::path& file, Extract& extract) {
  const Source source{file};
  // Osmium would download a path that looks like an address, and an absolute one never does.
  const std::vector<std::string> command{tool_named("osmium"),
                                         "cat",
                                         "--no-progress",
                                         "-F",
                                         format_of(file),
                                         "-f",
                                         "opl,add_metadata=version",
                                         fs::absolute(file)};
  reproc::options options;
  options.redirect.err.type = reproc::redirect::pipe;
  options.stop.first = {reproc::stop::kill, reproc::infinite};
  reproc::process process;
  if (const std::error_code error = process.start(command, options)) {
    throw Error("cannot start osmium: " + error.message(),
                "Install osmium-tool, from your distribution or conda-forge");
  }

  std::string pending;
  std::string complaint;
  const auto take = [&](reproc::stream /*stream*/, const std::uint8_t* bytes, std::size_t size) {
    for (const char c : std::string_view(reinterpret_cast<const char*>(bytes), size)) {
      if (c != '\n') {
        pending += c;
        continue;
      }
      extract.add(pending);
      pending.clear();
    }
    return std::error_code();
  };
  const std::error_code broken = reproc::drain(process, take, reproc::sink::string(complaint));
  if (broken || process.wait(reproc::infinite).first != 0) {
    std::ranges::replace_if(complaint, [](unsigned char c) { return c < ' '; }, ' ');
    source.fail(formatted("osmium cannot read it: {:.300}", trimmed(complaint)),
                "Download or export it again");
  }
}

}  // namespace

Extract read_extract(const fs::path& file, bool editable) {
  if (!fs::is_regular_file(file)) Source{file}.fail("there is no such file", "Check the path");
  Extract extract(file, editable);
  const std::string format = format_of(file);
  if (format.ends_with("json")) {
    read_overpass_json(read_text(file), extract);
  } else if (format.starts_with("osm") || format == "xml") {
    read_xml(file, extract);
  } else {
    read_with_osmium(file, extract);
  }
  extract.finish();
  return extract;
}

}  // namespace rulenav::osm
