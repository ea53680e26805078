#include "rulenav/questions/answers.h"

#include "rulenav/core/random.h"
#include "rulenav/questions/candidates.h"
#include "rulenav/testing/fixtures.h"

namespace rulenav::testing {

TEST_CASE("a reply's answer is the one that it gives, not a word that it uses") {
  for (const char* reply : {"yes", " **Yes.** There is no entry behind me", "Yes, but no U-turn",
                            "No entry is for the side street.\nAnswer: YES", R"({"answer": true})",
                            "<think>no.</think>The answer is yes.", "No sign forbids it.\n\nYes"}) {
    CAPTURE(reply);
    CHECK(yes_or_no(reply) == true);
  }
  CHECK(yes_or_no("No, you may not.") == false);
  CHECK(yes_or_no(R"({"why": "yes, a sign", "answer": "no"})") == false);
  for (const char* reply : {"", "No entry", "no-left", "Yes or no", "The answer is no left turn"}) {
    CAPTURE(reply);
    CHECK_FALSE(yes_or_no(reply).has_value());
  }
}

TEST_CASE("however the candidates lean, a balanced set has each count of signs with both answers") {
  Random random(GENERATE(range(0, 20)), "candidates");
  std::vector<Candidate> candidates(300);
  for (auto& [question, views] : candidates) {
    question.places.emplace_back();
    question.signs = random.below(5);
    question.allowed = random.chance(0.2 * static_cast<double>(question.signs));
    question.kind = std::to_string(random.below(3));
  }
  const std::size_t count = 2 * (1 + random.below(30));
  const std::vector<Candidate> chosen = balanced(candidates, count, 0);
  CHECK(chosen.size() == count);
  std::map<std::size_t, int> lean;
  for (const auto& [question, views] : chosen) lean[question.signs] += question.allowed ? 1 : -1;
  CHECK(std::ranges::count(std::views::values(lean), 0) == std::ssize(lean));
}

}  // namespace rulenav::testing
