#pragma once

#include "rulenav/camera/unwrapping.h"
#include "rulenav/core/error.h"
#include "rulenav/core/files.h"

namespace rulenav {

/// From OpenCV's, ROS's, Kalibr's or KITTI's file, or a CameraInfo message as YAML or JSON. Its
/// size is empty if the file states none. It is of the frames as they come, after any binning and
/// region of interest. `camera` names one of Kalibr's several, such as cam1.
Optics read_calibration(const TextFile& file, const std::string& camera = {});

/// Refuses a calibration that is for pictures of another size, or gives it that size if it has
/// none.
Calibration fitted_to(Calibration calibration, cv::Size picture, const Source& source);

/// That of the same pictures, turned clockwise by so many quarters.
Calibration turned(Calibration calibration, int quarters);

}  // namespace rulenav
