// Places that are fixed when the program is built. An installed program has left them behind.

#pragma once

namespace rulenav {

extern const char* const kCheckoutFolder;
/// Where the build's environment has osmium, ffmpeg and ffprobe.
extern const char* const kToolFolder;

}  // namespace rulenav
