// What the shield believed, at one place of its path.

const CAUSES = {
  "not-seen": "a sign was not seen", misread: "a sign was misread",
  "wrong-street": "a sign was given to the wrong street", invented: "a sign was invented",
  planner: "the planner", policy: "the policy",
};

// The streets that it has seen, and the exits that it took to be forbidden when it was last at each place.
function mentalMap(shown, at, view) {
  const { run, episode, path, streets } = shown;
  if (run.options.shield === "off" || !episode.proposed) return [];
  const lastVisits = new Map(path.slice(0, at + 1).map((node, when) => [node, when]));
  const exits = streets.links.filter((link) => link.some((node) => lastVisits.has(node)));
  const stands = (when) => (episode.risks ? lastVisits.get(path[when]) === when : when <= at);
  const beliefs = (episode.believed ?? []).filter(([when]) => stands(when) && !isAlongOneWay(shown, path[when]));
  return [line("known", exits.map((link) => link.map(view.at))),
    beliefs.map(([when, to]) => svg("g", { class: "belief" }, placed(view.at(path[when]),
      turned(headingBetween(streets.points[path[when]], streets.points[to]), MARKS.belief()))))];
}

function believedSigns({ episode, path, streets }, at) {
  const signs = new Map();
  for (const [when, id, chance, category, east, north, long, short, axis, facing] of episode.signs ?? []) {
    if (when > at) break;
    const [x, y] = streets.points[path[when]];
    if (category) signs.set(id, { chance, category, at: [x + east, y + north], long, short, axis, facing });
    else signs.delete(id);
  }
  return [...signs.values()];
}

// The ellipse is two standard deviations, and the tick points the way that the sign faces.
function believedSignOnMap({ chance, category, at, long, short, axis, facing }, view, scale) {
  const radius = (metres) => Math.max(2 * metres * scale, 2.5);
  return svg("g", { class: "believed-sign", stroke: "#7a2fb5", opacity: 0.25 + 0.75 * chance },
    svg("title", {}, `Believed: ${category}, ${Math.round(100 * chance)}%`),
    placed(view.project(at),
      turned(axis, svg("ellipse", { rx: radius(short), ry: radius(long), fill: "#7a2fb5", "fill-opacity": 0.35 })),
      turned(facing, svg("path", { d: "M0 0V-8" }))));
}

function risksAt({ episode, path, streets }, step) {
  const sides = ["ahead", "right", "back", "left"];
  const risks = episode.risks.filter(([when]) => when === step.at).map(([, to, chance]) => {
    const turn = headingBetween(streets.points[path[step.at]], streets.points[to]) - step.heading;
    return `${sides[Math.round((turn + 720) / 90) % 4]} ${Math.round(100 * chance)}%`;
  });
  return risks.join(", ") || "under 2% for every exit";
}
