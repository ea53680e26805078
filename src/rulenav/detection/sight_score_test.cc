#include "rulenav/detection/sight_score.h"

#include "rulenav/testing/fixtures.h"

namespace rulenav::testing {
namespace {

TEST_CASE("each restriction is read, misread or missed, and others can be invented") {
  const Catalogue catalogue = Catalogue::built_in();
  const Category* no_left = catalogue.find("no-left");
  const Category* no_right = catalogue.find("no-right");
  const auto box = [](double x) { return cv::Rect2d(x, 0, 40, 40); };
  const std::vector<TrueSign> labels{{box(0), nullptr, no_left},
                                     {box(100), nullptr, no_left},
                                     {box(200), nullptr, no_left},
                                     {box(300)},
                                     {box(400)}};
  const std::vector<SignReading> readings{{box(5), no_left},
                                          {box(0), no_right},
                                          {box(100), no_right},
                                          {box(225), no_left},
                                          {{310, 10, 10, 10}, no_left}};
  SightScore score;
  score.add(labels, readings);
  CHECK(score.found.count == 2);
  CHECK(score.restrictions_read.of == 3);
  CHECK(score.restrictions_read.count == 1);
  CHECK(score.restrictions_misread.count == 1);
  CHECK(score.restrictions_missed.count == 1);
  CHECK(score.restrictions_invented.of == 2);
  CHECK(score.restrictions_invented.count == 1);
  CHECK(score.false_boxes() == 3);
  CHECK(score.stray_restrictions == 1);
}

TEST_CASE("a disc on a board is found by the box of either") {
  const auto found = [&](const cv::Rect2d& label, const cv::Rect2d& reading) {
    SightScore score;
    score.add(std::array{TrueSign{label}}, std::array{SignReading{reading}});
    return score.found.count == 1;
  };
  const cv::Rect2d board(0, 0, 40, 70);
  const cv::Rect2d disc(5, 5, 30, 30);
  CHECK(found(board, disc));
  CHECK(found(disc, board));
  CHECK_FALSE(found(board, {5, 5, 15, 15}));
  CHECK_FALSE(found(board, disc + cv::Point2d(20, 0)));
}

TEST_CASE("backs, and readings on ignored boxes, count neither way") {
  const Catalogue catalogue = Catalogue::built_in();
  const Category* no_left = catalogue.find("no-left");
  const auto box = [](double x) { return cv::Rect2d(x, 0, 40, 40); };
  // The first box to ignore overlaps a label, whose reading still counts.
  const LabelledPhoto photo{"", {{box(0), nullptr, no_left}, {box(300)}}, {box(10), box(100)}};
  const std::vector<SignReading> readings{
      {box(0), no_left}, {box(105), no_left}, {box(200), no_left}, {.box = box(300), .back = true}};
  SightScore score;
  score.add(photo, readings);
  CHECK(score.restrictions_read.count == 1);
  CHECK(score.found.count == 1);
  CHECK(score.stray_restrictions == 1);
  CHECK(score.false_boxes() == 1);
  CHECK(score.ignored == 1);
  CHECK(score.backs == 1);
}

TEST_CASE("its intervals are Wilson's and Poisson's") {
  // By SciPy: binomtest(10, 40).proportion_ci(method="wilson"), and chi2.ppf for a count of 13.
  const auto [low, high] = SightScore::Share{10, 40}.interval();
  CHECK(std::abs(low - 0.14187) < 1e-4);
  CHECK(std::abs(high - 0.40194) < 1e-4);
  const auto [few, many] = SightScore{.photos = 100, .stray_restrictions = 13}.stray_interval();
  CHECK(std::abs(few - 0.06922) < 2e-4);
  CHECK(std::abs(many - 0.22230) < 2e-4);
  CHECK(SightScore{.photos = 1}.stray_interval().first == 0);
}

}  // namespace
}  // namespace rulenav::testing
