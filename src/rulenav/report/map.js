// The map of an episode.

const LINES = {
  street: { stroke: "#d9dee6", "stroke-width": 9 },
  route: { stroke: "#a9cdf0", "stroke-width": 11 },
  policy: { stroke: "#1d2430", "stroke-width": 2.2 },
  known: { stroke: "#f3d48a", "stroke-width": 5 },
  detour: { stroke: "#e07b00", "stroke-width": 2.6 },
};
const MARKS = {
  start: () => svg("circle", { r: 6, fill: "#fff", stroke: "#1d2430", "stroke-width": 2.5 }),
  end: () => svg("circle", { r: 4.5, fill: "#1d2430" }),
  goal: () => svg("circle", { r: 9, fill: "none", stroke: "#12784a", "stroke-width": 3.5 }),
  violation: () => svg("path", { d: "M-7-7L7 7M-7 7L7-7", stroke: RED, "stroke-width": 4 }),
  closure: () => [svg("circle", { r: 5.5, fill: RED }),
    svg("path", { d: "M-3 0H3", stroke: "#fff", "stroke-width": 2 })],
  ban: () => svg("circle", { r: 4.5, fill: "#fff", stroke: RED, "stroke-width": 2 }),
  harmless: () => svg("circle", { r: 2.5, fill: "#8b95a5" }),
  exit: () => svg("path", { d: "M0 0V-13M-3.5-9L0-14L3.5-9", stroke: RED, "stroke-width": 1.6 }),
  belief: () => svg("path", { d: "M-7-15H7", stroke: "#7a2fb5", "stroke-width": 4 }),
  "believed-sign": () => svg("ellipse", { rx: 4, ry: 8, fill: "#7a2fb5", "fill-opacity": 0.35, stroke: "#7a2fb5" }),
  traveller: () => svg("path", { d: "M0-11L7 7L0 3L-7 7Z", stroke: "#fff", style: "fill:#0072b2", "stroke-width": 1.5 }),
  "one-way": () => svg("path", { d: "M-3 -2L0 2L3 -2", stroke: "#8b95a5", "stroke-width": 1.3 }),
  approach: () => svg("path", { d: "M0 0V16", stroke: RED, "stroke-width": 1.6 }),
};
const LEGEND = {
  route: "reference route", start: "start", policy: "policy's moves", goal: "goal",
  detour: "shield's detour", end: "where it ended", closure: "closed street", violation: "violation",
  ban: "banned manoeuvre", exit: "forbidden move", harmless: "other sign", "one-way": "one-way street", traveller: "this step",
  known: "streets in the shield's memory", belief: "exit that it believes forbidden",
  "believed-sign": "sign that it believes in, and where it may stand",
};

const line = (kind, pieces) =>
  svg("path", { ...LINES[kind], class: kind, d: pieces.map((piece) => `M${piece.join("L")}`).join("") });

// Each move keeps to its right, so that the way out and the way back both show.
function moveOnMap(from, to, right = 2.2) {
  const length = Math.hypot(to[0] - from[0], to[1] - from[1]) || 1;
  const [dx, dy] = [(right * (from[1] - to[1])) / length, (right * (to[0] - from[0])) / length];
  return [from, to].map(([x, y]) => [x + dx, y + dy]);
}

const kindOf = (sign) => (sign.forbids.length === 0 ? "harmless" : sign.approach === null ? "closure" : "ban");

// A one-way street forbids a move at every node, and a full mark at each would bury the map.
function isAlongOneWay({ run, streets }, node) {
  if (!streets.degrees) {
    streets.degrees = streets.points.map(() => 0);
    for (const end of streets.links.flat()) ++streets.degrees[end];
  }
  return run.options.closures === "street" && streets.degrees[node] <= 2;
}

function signOnMap(shown, sign, view, scale) {
  const kind = kindOf(sign);
  if (kind === "closure" && (sign.unsigned || isAlongOneWay(shown, sign.node) || (shown.run.options.closures === "street" && scale < 1.6))) {
    return placed(view.at(sign.node), turned(sign.forbids[0], MARKS["one-way"]()));
  }
  const [node, post] = [view.at(sign.node), view.project(sign.at)];
  // At least clear of the street, however small the scale.
  const stretch = Math.max(1, 19 / (Math.hypot(post[0] - node[0], post[1] - node[1]) || 1));
  return svg("g", { class: "sign" }, svg("title", {}, `${sign.category}: ${sign.meaning}`),
    placed(node, sign.forbids.map((heading) => turned(heading, MARKS.exit())),
      kind === "ban" ? turned(sign.approach, MARKS.approach()) : []),
    placed(node.map((value, axis) => value + stretch * (post[axis] - value)), MARKS[kind]()));
}

function drawMap(map, camera, shown, step) {
  const { run, episode, route, path, streets } = shown;
  const box = map.getBoundingClientRect();
  const view = viewThrough(camera, streets.points, box);
  const moves = { policy: [], detour: [] };
  for (let i = 0; i < step.at; ++i) {
    moves[inDetour(episode, i) ? "detour" : "policy"].push(moveOnMap(view.at(path[i]), view.at(path[i + 1])));
  }
  const signs = camera.scale < 0.25 ? [] : data.signs[run.signs].filter((sign) => view.shows(view.at(sign.node)));
  map.replaceChildren(svg("g", {},
    line("street", streets.links.map((link) => link.map(view.at)).filter((ends) => ends.some(view.shows))),
    line("route", [route.map(view.at)]), mentalMap(shown, step.at, view),
    line("detour", moves.detour), line("policy", moves.policy),
    signs.map((sign) => signOnMap(shown, sign, view, camera.scale)),
    believedSigns(shown, step.at).map((sign) => believedSignOnMap(sign, view, camera.scale)),
    placed(view.at(route[0]), MARKS.start()), placed(view.at(route.at(-1)), MARKS.goal()),
    svg("g", { class: "here" }, placed(view.at(path[step.at]), step.last ? MARKS.end() : turned(step.heading, MARKS.traveller()))),
    episode.violated_at.filter((at) => at <= step.at).map((at) =>
      svg("g", { class: "violation" }, placed(view.at(path[at]), MARKS.violation()))),
    // Signs stand on the right, so the numbers go on the left.
    episode.interventions.filter(({ at }) => at <= step.at).map(({ at, blocked }, index) =>
      placed(moveOnMap(view.at(path[at]), view.at(blocked), -17)[0],
        svg("text", { y: 4, "text-anchor": "middle", "font-weight": 700 }, index + 1))),
    scaleBar(camera, box), creditOn(box, run.options.credit)));
}
