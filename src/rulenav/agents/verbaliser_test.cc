#include "rulenav/agents/verbaliser.h"

#include "rulenav/testing/fixtures.h"

namespace rulenav::testing {

TEST_CASE("the verbaliser tells of junctions, and of landmarks that are named and in view") {
  const Graph graph = sketch("A-B-C\n  |\n  D");
  const Episode episode{.instruction = "Pass the Corner Cafe and the bank.\n2. stop"};
  const Rules rules(graph);
  const NodeId junction = node(graph, 'B');
  const Landmarks landmarks{{junction, {"corner cafe", Heading(0)}},
                            {junction, {"Bank", Heading(270)}},
                            {junction, {"Museum", Heading(90)}}};
  Verbaliser verbaliser({graph, episode, rules.mask(), Dialect::kVelma, 0}, landmarks);
  verbaliser.record(Action::kForward);
  verbaliser.observe({junction, Heading(90), link(graph, "AB")});
  CHECK(verbaliser.history() ==
        "1. forward\nYou reach a 3-way junction.\nYou see \"corner cafe\" to the left.\n");

  CHECK(verbaliser.read("{\"action\": \"left\"}") == Action::kLeft);
  CHECK(verbaliser.read("<think>stop?</think> 2. Turn around.") == Action::kTurnAround);
  CHECK(verbaliser.read("The action 13 is \"turn right\".") == Action::kRight);
  CHECK_FALSE(verbaliser.read("The action is not to stop"));
  CHECK_FALSE(verbaliser.read("Do not stop"));
  CHECK_FALSE(verbaliser.read(""));
}

TEST_CASE("an answer's action is the one that it chooses, not one that it mentions") {
  const Graph graph = sketch("A-B");
  const Rules rules(graph);
  const Landmarks none;
  const Verbaliser verbaliser({graph, Episode(), rules.mask(), Dialect::kVelma, 0}, none);
  const auto spelt = [](std::string text, Action barred, Action chosen) {
    for (const auto& [mark, action] : {std::pair('#', barred), std::pair('@', chosen)}) {
      if (text.contains(mark)) text.replace(text.find(mark), 1, name_of(action));
    }
    return text;
  };
  const auto barred = static_cast<Action>(GENERATE(range(0, 5)));
  const auto chosen = static_cast<Action>(GENERATE(range(0, 5)));
  for (const char* text :
       {"**@**", "A red sign rules out going #, so I pick @.", "# is forbidden here. @.",
        "I cannot go #, therefore: @", "@, because # is not allowed", "I choose @, not #.",
        "#? No.\nAction: @", "Right, I will go @ at this junction.", "@, then #",
        R"(Here it is: {"reason": "#, were it legal", "action": "@"})"}) {
    CAPTURE(text);
    CHECK(verbaliser.read(spelt(text, barred, chosen)) == chosen);
  }
  for (const char* text :
       {"# is forbidden.", "Do not go #.", "#, however, is closed.", "# or @", "Should I go #?",
        "If it were open, I will go #.", "Going #, I see a barrier.", "A # sign stands here.",
        "To the #.", "forward, left, right, stop", R"({"action": null, "not": "#"})"}) {
    CAPTURE(text);
    CHECK_FALSE(verbaliser.read(spelt(text, barred, chosen)));
  }
  CHECK_FALSE(verbaliser.read(spelt("I see a sign. #", barred, chosen), false));
  CHECK(verbaliser.read(spelt("@. The sign says that #", barred, chosen), false) == chosen);
}

}  // namespace rulenav::testing
