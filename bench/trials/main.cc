#include <iostream>
#include <opencv2/core/utility.hpp>

#include "trials.h"

double rulenav::trials::per_second(const std::function<std::size_t()>& round) {
  using Clock = std::chrono::steady_clock;
  const auto start = Clock::now();
  std::chrono::duration<double> elapsed{};
  std::size_t done = 0;
  for (; elapsed.count() < 2; elapsed = Clock::now() - start) done += round();
  return static_cast<double>(done) / elapsed.count();
}

int main(int argc, char** argv) try {
  using namespace rulenav::trials;
  const std::map<std::string, Trial*> trials{
      {"agreement", agreement}, {"corners", corners}, {"drive", drive},     {"examples", examples},
      {"explore", explore},     {"scores", scores},   {"detours", detours}, {"ladder", ladder},
      {"mapper", mapper},       {"mixture", mixture}, {"post", post},       {"rates", rates},
      {"road", road},           {"routes", routes},   {"sheet", sheet},     {"tangles", tangles},
      {"steps", steps},         {"freeze", freeze},   {"views", views}};
  const std::vector<std::string> words(argv + 1, argv + argc);
  cv::setNumThreads(1);
  std::cout << trials.at(words.at(0))(Words(words).subspan(1)) << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
