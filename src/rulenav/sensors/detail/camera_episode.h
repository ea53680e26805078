#pragma once

#include "rulenav/mapping/sign_watch.h"
#include "rulenav/sensors/sight.h"
#include "rulenav/sensors/visit.h"

namespace rulenav {

inline const Camera kForwardCamera{.fov = 70, .size = {1024, 576}};
/// A part of the panorama, in the detail of the reader's close-ups.
inline const Camera kCloserCamera{.fov = 60, .size = {1280, 320}};

/// Gives a frame's picture or reading, and any key, for each camera of one visit.
using FrameMaker =
    std::function<std::vector<CameraFrame>(const CameraVisit&, std::span<const Camera>)>;

/// Points the cameras of one episode's rig, and gives a SignWatch their frames and nothing else.
/// The graph must outlive it.
std::unique_ptr<EpisodeSight> camera_episode(const Graph& graph, const SignPipeline& pipeline,
                                             const EpisodeConditions& conditions,
                                             FrameMaker make_frames);

}  // namespace rulenav
