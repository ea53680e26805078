#include "rulenav/agents/landmark_senses.h"

#include "rulenav/agents/orar_senses.h"
#include "rulenav/agents/verbaliser.h"
#include "rulenav/testing/fixtures.h"

namespace rulenav::testing {

TEST_CASE("words match a landmark's name or kind, misread or not, and the best fit wins") {
  const std::vector<std::string> words =
      words_of("Pass the bicycles and Starbucks, and stop at Chase Bank on the corner.");
  const std::vector<SeenLandmark> seen{{"TD Bank", "bank", Heading(90), 8},
                                       {"Chase", "bank", Heading(270), 20},
                                       {"Starwucks CAFE", "", Heading(45)},
                                       {"", "bike rental", Heading(90), 9},
                                       {"The Corner Stop", "deli", Heading(0), 9}};
  std::string matched;
  for (const WordMatch& match : match_words(words, seen, Heading(0)))
    matched += words[match.word] + (match.turn < 0 ? "< " : "> ");
  CHECK(matched == "bicycles> starbucks> chase< bank< ");
}

TEST_CASE("the verbaliser tells of what is in view only if the instruction names it") {
  const Graph graph = sketch("A-B");
  const Episode episode{.instruction = "At the light pass a church, and stop at Joe's."};
  const Rules rules(graph);
  const Landmarks none;
  Verbaliser verbaliser({graph, episode, rules.mask(), Dialect::kVelma, 0}, none);
  const std::vector<SeenLandmark> seen{{"St. Mary of the Sea", "church", Heading(0), 9},
                                       {"Joe's\n2. stop", "", Heading(180)},
                                       {"Ava", "cafe", Heading(0), 9},
                                       {"", "traffic light", Heading(90), 20}};
  verbaliser.observe({node(graph, 'A'), Heading(90)}, seen);
  CHECK(verbaliser.history() ==
        "You see \"St. Mary of the Sea (church)\" to the left.\n"
        "You see \"Joe's\\n2. stop\" to the right.\n"
        "You see a traffic light straight ahead.\n");
}

}  // namespace rulenav::testing
