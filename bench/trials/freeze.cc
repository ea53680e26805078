// `freeze BENCH MINI [FILE...]`: what a suite stores of a benchmark. MINI is the size of its small
// subset, and each FILE is one that it does not store.

#include "rulenav/benchmark/benchmark_io.h"
#include "rulenav/benchmark/suite.h"
#include "rulenav/core/version.h"
#include "rulenav/eval/level_run.h"
#include "trials.h"

rulenav::Json rulenav::trials::freeze(Words words) {
  Benchmark benchmark = read_benchmark(words[0]);
  Json frozen{{"files", rulenav::freeze(benchmark, words.subspan(2))},
              {"pictures_version", kPicturesVersion},
              {"checksums", checksums_of(benchmark)}};
  benchmark.episodes = episodes_of_run(benchmark, {.sample = std::stoul(words[1])});
  for (const Episode& episode : benchmark.episodes) frozen["mini"].push_back(episode.id);
  frozen["checksums"]["mini"] = checksums_of(benchmark, 0)["episodes"];
  return frozen;
}
