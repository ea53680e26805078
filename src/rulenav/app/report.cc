#include "rulenav/report/report.h"

#include <print>

#include "rulenav/app/picture_options.h"
#include "rulenav/app/sweep.h"
#include "rulenav/benchmark/benchmark_io.h"

namespace rulenav::app {
namespace {

struct ReportArguments {
  std::vector<fs::path> runs;
  fs::path out;
  fs::path benchmark;
  PictureSource pictures;
  std::size_t frames = FrameSource().most_frames;
};

std::string page_of(const ReportArguments& arguments) {
  if (arguments.benchmark.empty()) {
    if (!arguments.pictures.panoramas.empty() || !arguments.pictures.packs.empty())
      throw Error("pictures are named, but not their benchmark", "Give --bench too");
    return report_html(arguments.runs, arguments.runs);
  }
  const Benchmark benchmark = read_benchmark(arguments.benchmark);
  FrameSource frame_source = frame_source_of(benchmark, arguments.benchmark, arguments.pictures);
  frame_source.most_frames = arguments.frames;
  return report_html(arguments.runs, arguments.runs, frame_source);
}

}  // namespace

void add_report(Command& command) {
  auto& arguments = command.arguments<ReportArguments>();
  command.paths("RUN", arguments.runs, "Folders of runs or that hold them, and injected benchmarks")
      .required();
  command.path("--out", arguments.out, "The HTML file to write; the page exports CSV").required();
  Option& bench =
      command.path("--bench", arguments.benchmark, "Their benchmark, for a picture at each step");
  bind_source(command, arguments.pictures);
  command.number("--frames", arguments.frames, 0, 1e5, "How many such pictures at most")
      .needs(bench);
  command.action = [&] {
    check_report_destination(arguments.out);
    write_page(arguments.out, page_of(arguments));
    std::println("Wrote {}", arguments.out.string());
  };
}

}  // namespace rulenav::app
