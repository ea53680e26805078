#pragma once

#include "rulenav/camera/calibration.h"
#include "rulenav/detection/view_memory.h"
#include "rulenav/mapping/frame.h"
#include "rulenav/mapping/outlooks.h"

namespace rulenav {

/// A picture, and the camera that took it.
struct CameraFrame {
  /// It must give the same pixels for as long as the watch lives, or throw an Error.
  std::function<Image()> picture;
  double turn = 0;  ///< Degrees clockwise from the way the robot faces.
  double fov = 120;
  /// Whether it serves to recognise the place: it must then be the same view at every visit.
  bool landmark = true;
  std::string key;  ///< Optional: a fingerprint of the picture, by which its reading is remembered.
  /// `picture` makes its pixels anew, and holds none. Of other frames the watch keeps only the
  /// latest few.
  bool on_demand = false;
  /// If set, it stands for both the picture and the reader.
  std::function<ViewReading()> reading;
  std::optional<Calibration> calibration;  ///< If set, it stands for `fov`.
  double pitch = 0;                        ///< Degrees above the horizon.
  double roll = 0;                         ///< Degrees by which its right side is lowered.
  Vec2 offset;                             ///< Metres right and ahead of the robot.
  Zoom zoom;                               ///< Optional, for a closer look.
  /// It only adds to the views along the exits. That it shows only a wall, or cuts a sign, is no
  /// fault.
  bool aside = false;
  /// The horizon is known to be near its middle row, so small signs are sought only there.
  bool level = false;
};

/// What was read in a picture, as a map takes it. Detections are in the order of the signs.
Frame frame_of(const CameraFrame& camera, const ViewReading& reading);
/// What the same picture does not show. `frame` is its `frame_of`.
Obstructions obstructions_of(const CameraFrame& camera, const ViewReading& reading,
                             const Frame& frame);

}  // namespace rulenav
