#pragma once

#include "rulenav/recording/recording.h"

namespace rulenav {

/// Through ffmpeg, as a program of its own.
std::unique_ptr<CameraRecording> open_video(const fs::path& file, const RecordingOptions& options);
/// There must be a file.
std::unique_ptr<CameraRecording> open_frames(std::span<const fs::path> files,
                                             std::optional<double> fps);
/// Through rosbags, in the Python worker.
std::unique_ptr<CameraRecording> open_bag(const fs::path& path, const RecordingOptions& options);

}  // namespace rulenav
