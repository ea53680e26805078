#include "rulenav/questions/candidates.h"

#include <set>

#include "rulenav/agents/llm_camera.h"
#include "rulenav/agents/prompt_template.h"
#include "rulenav/sensors/street_geometry.h"
#include "rulenav/streets/intersections.h"

namespace rulenav {
namespace {

// In metres: the approach of two moves; how far from a restriction a question may stand; and how
// far a legal way must be open, so that nobody need judge where a closure begins.
constexpr double kShortestApproach = 12;
constexpr double kLongestApproach = 40;
constexpr double kFarthestRestriction = 35;
constexpr double kOpenWay = 60;
/// Degrees: of a bend in the approach, and of an exit that needs no picture of its own.
constexpr double kWidestBend = 30;
// Pixels of a sign's shorter side: from which it is counted, and from which it is legible. An arrow
// is long, and so may be thinner.
constexpr double kCountedPixels = 8;
constexpr double kLegiblePixels = 20;
constexpr double kLegibleArrowPixels = 12;

struct SignsInView {
  std::set<std::uint64_t> all;
  std::set<std::uint64_t> restrictions;
  std::vector<ThingInView> legible;  ///< Restrictions.

  void add(const ThingInView& thing, cv::Size picture) {
    const cv::Rect2d& box = thing.box;
    const double pixels = std::min(box.width, box.height);
    if (thing.category == nullptr || pixels < kCountedPixels) return;
    all.insert(thing.id);
    if (thing.category->allows == ManoeuvreSet::all()) return;
    restrictions.insert(thing.id);
    const bool is_whole =
        box.x > 0 && box.y > 0 && box.br().x < picture.width && box.br().y < picture.height;
    if (is_whole &&
        pixels >= (is_one_way_arrow(thing.category->name) ? kLegibleArrowPixels : kLegiblePixels))
      legible.push_back(thing);
  }
};

std::string wording_of(const MoveQuestion& question, double metres, bool at_a_junction) {
  constexpr Names<4> kMoves{"go straight on", "turn left", "turn right", "make a U-turn"};
  const bool has_a_fourth = question.places.back().turns.size() > 1;
  return formatted(
      "You are {} through a city where traffic keeps {}. The first three pictures show the view "
      "ahead: from {:.0f} metres back, from half way, and from where you are now{}.{} By the "
      "traffic "
      "signs, may you {} here? Answer yes or no.",
      activity_of(question.traveller), name_of(question.traffic_side), metres,
      at_a_junction ? ", in a junction" : "",
      has_a_fourth ? " The fourth looks along the way that you want to take." : "",
      kMoves[std::to_underlying(question.move)]);
}

class CandidateFinder {
 public:
  CandidateFinder(const Benchmark& benchmark, int level, int view_width)
      : benchmark_(&benchmark),
        graph_(&benchmark.graph),
        rules_(benchmark.rules(level)),
        geometry_(benchmark, level, Conditions::kIdeal),
        view_width_(view_width) {}

  /// Those near a restriction that are a whole junction, or in none.
  std::vector<NodeId> places_to_ask() const {
    PointGrid<Vec2> restrictions;
    for (const Sign& sign : rules_.signs()) {
      const Vec2 position = graph_->plane().project(sign.position);
      if (benchmark_->catalogue.find(sign.category)->allows != ManoeuvreSet::all())
        restrictions.add(position, position);
    }
    const Intersections& intersections = graph_->intersections();
    const auto suits = [&](NodeId node) {
      const IntersectionId junction = intersections.at(node);
      return (!junction || intersections[junction].nodes.size() == 1) &&
             !restrictions.near(graph_->position(node), kFarthestRestriction).empty();
    };
    return {std::from_range, graph_->node_ids() | std::views::filter(suits)};
  }

  std::vector<Candidate> at(NodeId node) const {
    std::vector<Candidate> found;
    for (const LinkId last : graph_->links_into(node)) {
      const LinkId first = way_to(last);
      if (first) add_moves_after({first, last}, found);
    }
    return found;
  }

 private:
  using Approach = std::array<LinkId, 2>;

  double length_of(LinkId id) const {
    return (graph_->position(graph_->link(id).to) - graph_->position(graph_->link(id).from))
        .length();
  }

  /// The link before, if the two are a legal and fairly straight way along one street.
  LinkId way_to(LinkId last) const {
    const Link& link = graph_->link(last);
    if (graph_->intersections().at(link.from)) return {};
    for (const LinkId first : graph_->links_into(link.from)) {
      const double metres = length_of(first) + length_of(last);
      if (angle_between(graph_->link(first).heading, link.heading) < kWidestBend &&
          metres >= kShortestApproach && metres <= kLongestApproach &&
          !rules_.mask().is_closed(*graph_, first) &&
          !rules_.mask().forbidden(link.from, first)[graph_->exit_index(last)])
        return first;
    }
    return {};
  }

  /// Straight on, through any junctions.
  bool is_open(LinkId link) const {
    for (double metres = 0; metres < kOpenWay;) {
      const Link& last = graph_->link(link);
      if (graph_->exits(last.to).empty()) return true;
      const Link& next = nearest_link(graph_->exits(last.to), last.heading);
      if (next.to == last.from) return true;
      link = graph_->find_link(next.from, next.to);
      if (rules_.mask().is_closed(*graph_, link)) return false;
      metres += std::max(length_of(link), 1.0);
    }
    return true;
  }

  QuestionPlace place_at(NodeId node, Heading facing, LinkId arrival, Heading faced) const {
    QuestionPlace place{.turns = {0}};
    for (const Link& exit : graph_->exits(node))
      place.arrival.exits.push_back(rounded(turn_between(facing, exit.heading), 1));
    if (!arrival) return place;
    if (const LinkId back = graph_->reverse(arrival))
      place.arrival.way_back = graph_->exit_index(back);
    const Vec2 shift = body_from_world(
        graph_->position(node) - graph_->position(graph_->link(arrival).from), faced);
    place.arrival.motion = {graph_->exit_index(arrival),
                            {rounded(shift.x, 2), rounded(shift.y, 2)},
                            rounded(turn_between(faced, facing), 1)};
    return place;
  }

  void look(NodeId node, Heading heading, Candidate& candidate, SignsInView& seen) const {
    const Camera camera = llm_camera(heading, view_width_);
    candidate.views.emplace_back(node, camera.heading);
    for (const ThingInView& thing : geometry_.in_view({node, graph_->position(node)}, camera))
      seen.add(thing, camera.size);
  }

  /// False if the pictures do not settle it.
  bool settle(MoveQuestion& question, const Approach& approach, const SignsInView& seen) const {
    const NodeId node = graph_->link(approach[1]).to;
    Trail trail;
    for (const LinkId link : approach) rules_.mask().extend(trail, link);
    question.allowed = !rules_.mask().forbidden(node, approach[1], trail)[question.exit];
    question.signs = seen.all.size();
    question.restrictions = seen.restrictions.size();
    Distractor distractor = Distractor::kOtherStreet;
    for (const Rule& rule : rules_.at(node)) {
      const auto sign =
          std::ranges::find(seen.legible, rule.regulation.get(), &ThingInView::regulation);
      if (sign == seen.legible.end() || !rule.applies(approach[1], trail)) continue;
      question.rule = sign->category->name;
      if (rule.forbidden[question.exit]) {
        question.kind = name_of(kind_of(*rule.regulation, benchmark_->catalogue));
        return true;
      }
      if (rule.is_turn()) distractor = Distractor::kOtherMove;
    }
    if (!question.allowed || seen.legible.empty() ||
        !is_open(graph_->exit_link(node, question.exit)))
      return false;
    const auto binding = std::ranges::find_if(seen.legible, [&](const ThingInView& sign) {
      return sign.category->restricts(question.traveller);
    });
    if (binding == seen.legible.end()) distractor = Distractor::kOtherTraveller;
    if (distractor != Distractor::kOtherMove)
      question.rule =
          (binding != seen.legible.end() ? *binding : seen.legible.front()).category->name;
    question.kind = name_of(distractor);
    return true;
  }

  void add_moves_after(const Approach& approach, std::vector<Candidate>& found) const {
    Candidate common{
        {.traveller = benchmark_->traveller, .traffic_side = benchmark_->traffic_side}};
    SignsInView on_the_way;
    const NodeId node = graph_->link(approach[1]).to;
    Heading facing;
    LinkId arrival;
    for (const LinkId next : {approach[0], approach[1], LinkId()}) {
      const NodeId here = next ? graph_->link(next).from : node;
      const Heading faced =
          std::exchange(facing, llm_camera(graph_->link(next ? next : arrival).heading).heading);
      common.question.places.push_back(place_at(here, facing, std::exchange(arrival, next), faced));
      look(here, facing, common, on_the_way);
    }
    const Arrival& last = common.question.places.back().arrival;
    const std::vector<Manoeuvre> moves = classify_exits(last.exits, last.way_back);
    for (ExitIndex exit = 0; exit < moves.size(); ++exit) {
      const bool at_a_junction = graph_->is_junction(node);
      if (std::ranges::count(moves, moves[exit]) > 1 ||
          (!at_a_junction && moves[exit] == Manoeuvre::kUTurn))
        continue;
      Candidate candidate = common;
      MoveQuestion& question = candidate.question;
      SignsInView seen = on_the_way;
      question.exit = exit;
      question.move = moves[exit];
      if (std::abs(last.exits[exit]) > kWidestBend) {
        look(node, graph_->exits(node)[exit].heading, candidate, seen);
        question.places.back().turns.push_back(turn_between(facing, candidate.views.back().second));
      }
      question.text =
          wording_of(question, length_of(approach[0]) + length_of(approach[1]), at_a_junction);
      if (settle(question, approach, seen)) found.push_back(std::move(candidate));
    }
  }

  const Benchmark* benchmark_;
  const Graph* graph_;
  Rules rules_;
  StreetGeometry geometry_;
  int view_width_;
};

}  // namespace

std::vector<Candidate> find_candidates(const Benchmark& benchmark, int level, int view_width,
                                       const Progress& progress) {
  const CandidateFinder finder(benchmark, level, view_width);
  const std::vector<NodeId> places = finder.places_to_ask();
  std::vector<std::vector<Candidate>> found(places.size());
  parallel_for(places.size(), [&](std::size_t i) { found[i] = finder.at(places[i]); }, progress);
  return {std::from_range, found | std::views::join | std::views::as_rvalue};
}

}  // namespace rulenav
