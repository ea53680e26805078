#pragma once

#include "rulenav/camera/lens.h"

namespace rulenav {

/// At this width a sign of 0.6 m has 20 pixels from 16 m.
inline constexpr int kDefaultViewWidth = 1280;
/// The views of a place, in degrees clockwise from ahead.
inline constexpr std::array kViewTurns{-90.0, 0.0, 90.0};

/// What a multimodal model is shown, as an agent, in questions and in demonstrations.
inline Camera llm_camera(Heading heading, int width = kDefaultViewWidth) {
  return {Heading(std::round(heading.degrees())), 0, 100, {width, width * 9 / 16}};
}

}  // namespace rulenav
