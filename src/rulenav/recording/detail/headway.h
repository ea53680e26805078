#pragma once

#include <algorithm>
#include <opencv2/core.hpp>
#include <optional>
#include <utility>

namespace rulenav {

/// Tells from its pictures alone when a camera without poses has gone on, and when it waits.
class Headway {
 public:
  void add(double time, const cv::Mat1b& thumbnail) {
    // Traffic that passes changes less of a picture than driving some metres does.
    constexpr double kLeastGreyLevels = 12;
    constexpr double kLeastChangedShare = 0.25;
    if (thumbnail.size() == scene_.size()) {
      cv::Mat1b change;
      cv::absdiff(thumbnail, scene_, change);
      if (cv::countNonZero(change >= kLeastGreyLevels) <
          kLeastChangedShare * static_cast<double>(change.total()))
        return;
    }
    scene_ = thumbnail;
    changes_.push_back(time);
  }

  /// When it will have passed a junction that lay just ahead at that time. None if it has not yet.
  std::optional<double> past_the_junction(double time) const {
    // In seconds: of going on, and the most of that which one change of scene shows.
    constexpr double kToTheJunction = 4;
    constexpr double kLongestScene = 1;
    double left = kToTheJunction;
    for (auto change = std::ranges::upper_bound(changes_, time); change != changes_.end();
         ++change) {
      left -= std::min(*change - std::exchange(time, *change), kLongestScene);
      if (left <= 0) return time;
    }
    return std::nullopt;
  }

 private:
  cv::Mat1b scene_;
  std::vector<double> changes_;  ///< The times at which the scene became another.
};

}  // namespace rulenav
