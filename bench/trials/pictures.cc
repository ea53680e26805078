// Trials of pictures:
//   post GRAPH OUT          makes a benchmark with a restricting sign before every link
//   views BENCH PANORAMA    times views of a photograph, and of rendered streets
//   road MODEL PICTURE      gives the rows of a SegFormer's road mask
//   mixture FILE            fits the mixture to a JSON list of scores

#include "rulenav/benchmark/benchmark_io.h"
#include "rulenav/camera/projection.h"
#include "rulenav/core/random.h"
#include "rulenav/inject/injection.h"
#include "rulenav/inject/mpsi_models.h"
#include "rulenav/streets/graph_io.h"
#include "trials.h"

namespace rulenav::trials {

/// Any that restricts a car: these signs are to be looked at, not obeyed.
std::pair<const Category*, Design> any_sign(const Catalogue& catalogue, Random& random) {
  for (;;) {
    const Category& category = catalogue.categories()[random.below(catalogue.categories().size())];
    if (!category.restricts(Traveller::kCar)) continue;
    const auto designs =
        category.designs | std::views::filter(&Design::in_levels) | std::ranges::to<std::vector>();
    return {&category, random.pick(designs)};
  }
}

Json post(Words words) {
  Benchmark benchmark{read_graph(words[0])};
  const Graph& graph = benchmark.graph;
  Random random(0, "signs");
  for (const NodeId node : graph.node_ids()) {
    if (graph.name(node).starts_with("unpictured")) continue;
    for (ExitIndex exit = 0; exit < graph.exits(node).size(); ++exit) {
      const auto [category, design] = any_sign(benchmark.catalogue, random);
      Sign posting =
          fixed_sign(graph,
                     category->closes_link
                         ? Regulation::closure(graph, graph.exit_link(node, exit), category->name)
                         : Regulation::turn(graph, graph.links_into(node).front(), category->name),
                     design.id);
      stand_by_road(posting, graph, graph.exits(node)[exit].heading);
      benchmark.levels[1].push_back(posting);
    }
  }
  const Link& first = graph.link(LinkId(0));
  benchmark.episodes.push_back({.id = "0", .route = {first.from, first.to}});
  write_benchmark(benchmark, words[1]);
  return {{"signs", benchmark.levels[1].size()}};
}

/// For each picture, after a first round that loads the models.
Json milliseconds_by_cores(const auto& read_all) {
  read_all();
  Json figures;
  for (const int threads : {0, 1}) {
    with_threads(threads, [&] {
      figures[threads == 0 ? "all cores" : "one core"] = 1000 / per_second(read_all);
    });
  }
  return figures;
}

Json views(Words words) {
  const fs::path folder = words[0];
  const Image panorama = decode_image(read_encoded_image(words[1]));
  const Benchmark benchmark = read_benchmark(folder);
  const Graph& graph = benchmark.graph;
  const RenderResources resources(benchmark, {});
  const SignedPictures streets(resources.context(), benchmark.levels.rbegin()->second);
  Random random(0, "views");
  const auto photo_view = [&] {
    view_of(panorama, {}, {.heading = Heading(random.uniform(0, 360))});
    return 1;
  };
  const auto rendered_view = [&] {
    const Link& link = graph.link(LinkId(random.below(graph.link_count())));
    streets.view(link.from, {.heading = link.heading});
    return 1;
  };
  write_image(folder / "view.png", view_of(panorama, {}, {.heading = Heading(170)}));
  return {{"photograph", milliseconds_by_cores(photo_view)},
          {"rendered", milliseconds_by_cores(rendered_view)}};
}

Json road(Words words) {
  Worker worker;
  const Mask mask = segformer_road_finder(pull_model(words[0], worker))
                        .work(decode_image(read_encoded_image(words[1])));
  Json rows;
  for (int y = 0; y < mask.rows; ++y) rows.push_back(std::vector<int>(Mask(mask.row(y) / 255)));
  return rows;
}

Json mixture(Words words) {
  const std::vector<double> scores = Json::parse(read_text(words[0]).text);
  const Mixture fitted = fit_mixture(scores).value_or(Mixture());
  Json result{{"two_modes", fitted.two_modes}};
  for (const Gaussian& each : {fitted.low, fitted.high}) {
    result["components"].push_back({each.weight, each.mean, each.deviation});
  }
  for (const double score : scores) result["rejected"].push_back(fitted.rejects(score));
  return result;
}

}  // namespace rulenav::trials
