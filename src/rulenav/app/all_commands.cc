#include "rulenav/app/command.h"

namespace rulenav::app {

Commands all_commands() {
  Commands commands;
  std::string_view purpose;
  const auto add = [&](OptionsAdder& options, const char* summary, std::string_view example) {
    Command& command =
        commands.emplace_back(std::string(example.substr(0, example.find(' '))), summary);
    command.purpose = purpose;
    command.example = example;
    options(command);
  };

  purpose = "START HERE";
  add(add_demo, "Build, run and report on a generated town, with no download", "demo --out demo");
  add(add_suite, "List the frozen benchmarks that papers can cite, or write one",
      "suite town-v1 --out bench");

  purpose = "MAKE A BENCHMARK";
  add(add_fetch, "Download a public graph and its episodes, and print the folder",
      "fetch touchdown");
  add(add_town, "Generate a street graph with irregular blocks", "town --out graph");
  add(add_import_photos, "Make a graph from geotagged 360-degree photographs",
      "import-photos photos --out graph");
  add(add_episodes, "Generate routes and instructions on any graph",
      "episodes --graph graph --out episodes.jsonl");
  add(add_build, "Build a benchmark: four levels of signs on a graph",
      "build --graph graph --episodes episodes.jsonl --out bench");
  add(add_import_osm, "Make a benchmark of a map's streets and real rules",
      "import-osm city.osm.pbf --out bench");
  add(add_match_osm, "Carry a map's real rules onto a graph of panoramas",
      "match-osm city.osm.pbf --graph graph --episodes episodes.jsonl --out bench");
  add(add_audit, "Measure how hard and how solvable a benchmark is", "audit bench");
  add(add_criticality, "Score how much each node on a route matters, as TSV",
      "criticality --graph graph --episodes episodes.jsonl");

  purpose = "RUN AN AGENT";
  add(add_run, "Run an agent behind a shield at one level, and score it",
      "run bench --level 4 --limit 10 --out runs/explore");
  add(add_sweep, "Run every shield at every level, and write the report",
      "sweep bench --sight oracle --out sweep");
  add(add_merge, "Join the shards of a run, as if one process had played it",
      "merge shards --out runs/all");
  add(add_ablate, "Run the paper's five set-ups, and time its stages",
      "ablate bench --level 4 --vlm-url URL --out ablation");

  purpose = "ASK A MULTIMODAL MODEL";
  add(add_questions, "Write a balanced set of \"may you go this way?\", with its pictures",
      "questions bench --level 4 --out questions");
  add(add_answer, "Score a model, the shield or a file of answers on such a set",
      "answer questions --llm-url URL --out answers.jsonl");

  purpose = "SCORE AND COMPARE";
  add(add_score, "Score the paths or actions of another tool",
      "score --bench bench --level 4 --runs paths.jsonl --out scored");
  add(add_table, "Print the paper's table of some runs, with intervals",
      "table runs --format latex");
  add(add_compare, "Pair two runs by episode, and test their differences",
      "compare runs/off runs/explore");
  add(add_report, "Write one self-contained HTML page about some runs",
      "report runs --bench bench --out report.html");

  purpose = "READ REAL SIGNS, AND FIND A LEGAL WAY";
  add(add_read, "Read the signs in photos or panoramas, and judge a move",
      "read photo.jpg --action left");
  add(add_watch, "Map the signs in a recording, or follow them live",
      "watch drive.mp4 --fov 70 --poses track.gpx --map city.osm.pbf --out drive");
  add(add_review, "Join what `watch` found into one page, and propose edits to the map",
      "review monday tuesday --map city.osm.pbf --out both");
  add(add_route, "Print the shortest legal way between two places, as GeoJSON",
      "route city.osm.pbf --from 60.1699,24.9384 --to 60.1675,24.9520");
  add(add_eval_sight, "Score a sight on labelled photographs", "eval-sight photos");

  purpose = "SIGNS AND PICTURES";
  add(add_rules, "List or search the sign catalogue", "rules blue arrow left");
  add(add_artwork, "Draw a contact sheet of the signs", "artwork --out sheet.png");
  add(add_inject, "Put a level's signs into its panoramas (MPSI)",
      "inject bench --level 4 --panoramas jpegs");
  add(add_views, "Export the view along each link, as <id>_<heading>.jpg",
      "views bench --level 4 --routes --out views");
  add(add_quality, "Compare a level's pictures with the originals, or two pictures",
      "quality bench --level 4 --panoramas jpegs");

  purpose = "MODELS AND TRAINING";
  add(add_models, "List, pull and verify the optional models", "models pull siglip");
  add(add_demonstrations, "Export the senses and actions along routes, or legal ones",
      "demonstrations bench --level 4 --out actions.jsonl");
  add(add_faces, "Export every sign's artwork as a cut-out, for training", "faces --out faces");
  return commands;
}

}  // namespace rulenav::app
