// Those that answer a question. Each is given its pictures, and none of its ground truth.

#pragma once

#include "rulenav/mapping/sign_watch.h"
#include "rulenav/questions/answers.h"

namespace rulenav {

/// It is sent the files as they are, and then the text. A server that fails is an Error.
GivenAnswer answer_by_model(const ChatModel& model, const MoveQuestion& question,
                            const fs::path& folder);

/// It drives the approach, and says no to a move that the gate would refuse or doubt.
GivenAnswer answer_by_shield(const SignPipeline& pipeline, const MoveQuestion& question,
                             const fs::path& folder);

}  // namespace rulenav
