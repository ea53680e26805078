#pragma once

#include "rulenav/agents/llm_camera.h"
#include "rulenav/agents/verbaliser.h"
#include "rulenav/net/chat.h"
#include "rulenav/sensors/landmark_sight.h"

namespace rulenav {

struct LlmOptions {
  /// With no model named, it is SmolVLM.
  ChatOptions chat{.max_tokens = 256, .flag = "--llm"};
  fs::path landmarks;  ///< Optional: see `read_landmarks`.
  bool cache = true;
  std::shared_ptr<const LandmarkSight> sight;  ///< Optional: more landmarks, and the views.
  bool sends_views = false;                    ///< It needs a sight.
  int view_width = kDefaultViewWidth;
  fs::path prompt;   ///< Optional: see PromptTemplate.
  int requests = 8;  ///< At once.
};

/// Asks a language model for each action, as VELMA does. An answer that names none is counted, and
/// the model is asked again; after three, the agent stops. A server that fails, one that cuts the
/// model off before it has said anything, and a spent budget end the job, which can be resumed.
std::shared_ptr<const Policy> llm_policy(const Graph& graph, LlmOptions options);

}  // namespace rulenav
